import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayleaf.engine.language.lexicon import Lexicon
from bayleaf.engine.language.words import Analyser, find_languages
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.ad import Ad
from bayleaf.engine.taxonomy.build.keywords import KEYWORDS, landing_keywords


def terms(text, language="en"):
    analyse = Analyser([language])
    return [term for chunk in text.split() for term, _ in analyse(chunk) if term]


def test_english_keeps_content_words_and_joins_inflections():
    assert terms("Buy the RINGS and a mug for your TV: 20% off!") == ["ring", "mug", "tv"]
    assert terms("Runner’s shoes™ https://example.com/x") == terms("runners shoe")


def test_codes_share_a_term_for_their_series_or_unit():
    assert len(set(terms("KGN39 7kg")) & set(terms("kgn56x 8KG"))) == 2
    assert not set(terms("kg39")) & set(terms("39kg"))


def test_japanese_has_nouns_compounds_and_one_width():
    found = terms("静かな温泉旅館に泊まります。", "ja")
    assert {"温泉", "旅館", "温泉旅館"} == set(found)
    assert terms("ﾉｰﾄﾊﾟｿｺﾝとＳＳＤ", "ja") == terms("ノートパソコンとssd", "ja")
    assert "パソコン" in terms("ノートパソコン", "ja")


def test_japanese_longer_than_the_analyser_takes_at_once():
    assert terms("温泉に行く。" * 5000, "ja").count("温泉") > 4900


@pytest.mark.parametrize(
    ("language", "text", "word", "inflected"),
    [
        ("de", "Wir haben die Schuhe für dich und deine Kinder, auch mit der Post", "Schuh", "Schuhe"),
        (
            "es",
            "Los mejores zapatos para ti y para tus hijos, con una garantía de por vida",
            "empleo",
            "empleos",
        ),
        (
            "fr",
            "Des chaussures pour vous et pour les enfants, avec une garantie dans la boîte",
            "l'hôtel",
            "hôtels",
        ),
        ("ru", "Это обувь для вас и для тех, кто не может без спорта, но так занят", "книга", "книги"),
        ("en", "These are the shoes for you and for all of your children", "car", "cars"),
    ],
)
def test_spaced_languages_are_recognised_and_stemmed(language, text, word, inflected):
    assert find_languages([text]) == (language,)
    assert terms(word, language) == terms(inflected, language) != []


def test_brands_and_units_do_not_pass_for_a_language():
    assert find_languages(["LG TV 55 cm", "LG car stereo", "De Longhi kettle"] * 9) == ("en",)


def test_a_few_long_foreign_texts_do_not_outvote_english_titles():
    french = "Une montre pour les femmes qui ne sont pas dans le temps, avec son bracelet et sa boîte"
    assert find_languages(["Case for phones", "Steel watch", "Oak desk"] * 8 + [french] * 2)[0] == "en"
    assert find_languages(["Montre acier", "Bureau chêne"] * 8 + [french] * 2)[0] == "fr"


def test_combining_marks_stay_in_their_word():
    assert terms("किताबें", "bn") == ["किताबें"]


def test_the_head_is_the_last_word_of_the_first_phrase():
    titles = ["Trail running shoes for women", "", "The iPhone 6 case, black", "of"]
    lexicon = Lexicon([titles], Analyser(["en"]), Progress())
    assert [lexicon.spellings[word] for word in lexicon.tokens[0].heads()] == ["shoes", "case"]


@given(
    st.lists(st.text(st.characters(categories=["L", "M", "N", "P", "Z", "C"]) | st.sampled_from("温泉 の")))
)
def test_the_lexicon_agrees_with_reading_word_by_word(texts):
    lexicon = Lexicon([texts], Analyser(["en"]), Progress())
    rows, words = lexicon.tokens[0].usable()
    names = list(lexicon.terms)
    for row, text in enumerate(texts):
        assert [names[term] for term in lexicon.term_of[words[rows == row]]] == terms(text)


def test_keywords_are_the_words_that_set_a_page_apart():
    filler = " ".join(f"w{n}" for n in range(100))
    pages = [
        f"{topic} {topic} {topic} newsletter {filler}" for topic in ("espresso", "marathon", "grammar")
    ] + [""]
    found = landing_keywords([Ad(str(n), "") for n in range(4)], pages, Analyser(["en"]), Progress())
    assert {id: words[0] for id, words in found.items()} == {"0": "espresso", "1": "marathon", "2": "grammar"}
    assert len(found["0"]) == KEYWORDS


@pytest.mark.parametrize(
    ("chunk", "words"),
    [("T-Shirts", ["t-shirts"]), ("(e-bike)", ["e-bike"]), ("rock-n-roll", ["rock", "roll"]), ("A-Z", [])],
)
def test_an_initial_with_a_hyphen_is_part_of_its_word(chunk, words):
    assert [spelling for term, spelling in Analyser(["en"])(chunk) if term] == words
