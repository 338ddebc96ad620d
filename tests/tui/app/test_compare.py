from dataclasses import replace

from bayleaf.engine import Visits, compare, load_model
from bayleaf.tui.chart import line_chart


async def test_run_choose_and_save(using, shop):
    expected = compare(shop.visits.kept, learners=["mwst"], protocol="all-but-one", pages=9)
    async with using(on=shop) as user:
        await user.press("2", *["down", "space"] * 4, "home", "p", "down", "down", "down", "enter", "n")
        await user.answer("many")
        assert "Type a whole number" in user.screen
        await user.press("ctrl+u", "9", "enter", "r")
        results = user.app.pane.results
        assert [each.accuracy for each in results.values()] == [each.accuracy for each in expected.results]
        assert f"{results['mwst'].mean:.3f}" in user.screen
        assert user.app.pane.commands() == [
            "bayleaf compare access.log --learners mwst --protocol all-but-one --pages 9"
        ]

        await user.press("enter", "q")
        assert "not saved the model" in user.screen
        await user.press("enter", "n", "s", "enter")
        saved = load_model("site.bayleaf")
        assert (saved.learner, len(saved.pages)) == ("mwst", 9)
        assert not user.workspace.unsaved()


async def test_a_site_of_short_visits_is_compared_by_the_box(using, shop):
    short = Visits.from_lists([[f"/a{n % 12}", f"/b{n % 12}"] for n in range(300)])
    async with using(on=replace(shop, visits=replace(shop.visits, kept=short))) as user:
        await user.press("2", *["down", "space"] * 4, "r")
        assert list(user.app.pane.results["mwst"].accuracy) == [1]
        assert user.app.pane.commands() == ["bayleaf compare access.log --learners mwst"]


async def test_a_run_that_cannot_be_made_says_why(using, shop):
    async with using(on=shop) as user:
        await user.press("2", "space", *["down", "space"] * 4, "r")
        assert "Choose at least one learner." in user.screen


async def test_a_question_that_the_visits_cannot_answer_gives_way_to_one_that_they_can(using, shop):
    short = Visits.from_lists([[f"/a{n % 12}", f"/b{n % 12}"] for n in range(300)])
    async with using(on=replace(shop, visits=replace(shop.visits, kept=short))) as user:
        await user.press("2", *["down", "space"] * 4, "p", "down", "enter", "r")
        assert "too few for 'also viewed'" in user.told[-1]
        assert "Accuracy: the box" in user.screen
        assert "--" not in user.screen


async def test_the_chosen_learner_gets_all_pages_and_not_only_the_compared_ones(using, shop):
    many = Visits.from_lists([[f"/p{(n + step) % 120}" for step in range(6)] for n in range(600)])
    async with using(on=replace(shop, visits=replace(shop.visits, kept=many))) as user:
        await user.press("2", *["down", "space"] * 4, "home", "r", "enter")
        assert len(user.workspace.model.learned.pages) == 120


def test_lines_that_coincide_both_show_and_end_in_their_names():
    same = {1: 0.5, 2: 0.6, 3: 0.7}
    chart = line_chart({"a": same, "b": same, "c": {1: 0.4, 3: 0.4}}, {"a": "red", "b": "blue"}, 40, 12)
    rows = chart.plain.split("\n")
    assert [row[-1] for row in rows if row[-2:] in (" a", " b", " c")] == ["a", "b", "c"]
    assert max(map(len, rows[:-1])) <= 40
    assert min(sum(span.style == colour for span in chart.spans) for colour in ("red", "blue")) > 10
