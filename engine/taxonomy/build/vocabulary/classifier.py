"""Finds each ad's department and aisle, from its own cues and from those of the ads that it resembles."""

from functools import cache

import numpy as np

from bayleaf.engine.kernels import Flags, Floats, Ints
from bayleaf.engine.language.sparse import (
    TINY,
    Matrix,
    row_counts,
    scale_columns,
    scale_rows,
    sums,
    with_values,
)
from bayleaf.engine.language.static import static_vectors
from bayleaf.engine.language.topics import centred, unit
from bayleaf.engine.taxonomy.build.vocabulary.review import NAMED, reviewed
from bayleaf.engine.taxonomy.build.vocabulary.subjects import UNKNOWN, by_department, vocabulary

# How likely each subject is for an ad. "Context" is what the ads that resemble it are believed to be.
_ROUNDS = 3  # of passing beliefs between similar ads
_DECISIVE = 1.5  # the power by which one strong cue beats several weak ones
_DOUBT = 0.15  # evidence of this strength is half believed
_MEANING = 8.0  # the weight of an ad's meaning, where it is like a subject's
_OVERRULED = 0.4  # the part of it that a plain cue takes away: a skirt is no ski, however alike they look
_ALIKE = 0.12  # the cosine from which two meanings are alike
_ALIKE_ALONE = 0.25  # the same for an ad with no cue and no links, since any made-up name reaches the first
_SHARPNESS = 0.4  # how much the leading department of the context is favoured
_BY_WORDS = 0.4  # the part of the context that comes from ads with a word in common, and not from links
_OWN_SAY = 1.5  # an ad whose links weigh this much in all hears half of what they say
_SLIGHT = 0.1  # the same for the uses of a word
_FAINT = 0.05  # a belief that decides nothing
_WHOLE_DEPARTMENT = 0.3  # a cue such as "clothing" counts this much against one of an aisle

# How far a cue is trusted when the context does not back it. These add up.
_FLOOR = 0.03  # always
_PRIOR = 0.3  # times its department's share of all ads
_ALONE = 0.3  # if the ad has no links
_CONFIRMED = 0.5  # at most, if the ad names the subject more than once

# Where the vocabulary applies. An ad is "known" if the cues in its neighbourhood support its subject.
_STEPS = 3  # the width of a neighbourhood, in links
_KNOWN = 0.5  # the share of a neighbourhood whose cues must agree
_UNANIMOUS, _SOME = 0.7, 0.1  # or the share of its cues that agree, and of its ads that have any
_MOSTLY_KNOWN = 0.3  # the share of all ads that must be known, or else none gets a subject
_PATCHY, _SURE = 0.25, 0.75  # where more than the first share is unknown, the second replaces `_KNOWN`
_WELL_LINKED = 0.8  # an ad whose links count for less than this is too lone to be called foreign
_CORE, _FRINGE = 0.85, 0.3  # the share of unknown ads amid a foreign trade, and of such ads around it

# Which subjects stand. Their ads must use their cues, and resemble each other.
_BACKED_AISLE = 0.3  # the least mean strength of an aisle's cues; a department's must be `NAMED`
PLAINLY = 0.9  # the strength at which ads need not resemble each other
_COHERENT = 0.2  # the share of a subject's links that must stay among its own ads
_FEW, _SEVERAL = 5, 20  # that share rises from nothing between these numbers of ads
_FAINT_LINKS = 0.3  # links of this weight for each ad may lead anywhere
_SMALL = 500  # ads, below which a failing subject needs fewer than `_FEW` plain ones to survive
_MAJORITY = 0.5  # the share of the ads with which a department claims ads of others
_OF_THE_TRADE = 0.3  # how strongly another department's aisle must mention it to be claimed


def named_subjects(mentions: Matrix, least: float = NAMED) -> Ints:
    """The subject that each ad's own cues show best, if they do so with at least this strength."""
    said = (mentions @ vocabulary().strengths).tocoo()
    rising = np.lexsort((-said.col, said.data))
    rising = rising[said.data[rising] >= least]
    subjects = np.full(mentions.shape[0], UNKNOWN)
    subjects[said.row[rising]] = said.col[rising]  # the last, and so the strongest, stays
    return subjects


def classify(mentions: Matrix, words: Matrix, graph: Matrix, meanings: Floats | None) -> Ints:
    """The number of each ad's subject. `graph` links similar ads, and `meanings` are static vectors."""
    said = (mentions @ vocabulary().strengths).toarray()
    if np.mean(said.any(axis=1)) < _MOSTLY_KNOWN:
        return np.full(len(said), UNKNOWN)
    links = with_values(graph, graph.data * (graph.indices != graph.tocoo().row))
    step = scale_rows(links, 1 / (links.sum(axis=1) + _OWN_SAY))
    evidence = said**_DECISIVE
    if meanings is not None:
        alike = np.where(said.any(axis=1) | (links.sum(axis=1) > _FAINT_LINKS), _ALIKE, _ALIKE_ALONE)[:, None]
        weight = _MEANING * (1 - _OVERRULED * np.minimum(said.max(axis=1, keepdims=True), 1))
        evidence += weight * np.maximum(unit(meanings) @ subject_meanings().T - alike, 0) ** 2
    beliefs = _beliefs(evidence, np.clip(said - 1, 0, _CONFIRMED), words, step)
    beliefs[_foreign(by_department(said), by_department(beliefs), step)] = 0
    subjects = _chosen(beliefs, said, links)
    if (claimed := _claimed(subjects, by_department(said))) is not None:
        subjects = _chosen(beliefs * claimed, said, links)
    # A guess from meanings alone does not take an ad away from similar ones of an unknown trade.
    subjects[~said.any(axis=1) & (links @ (subjects == UNKNOWN) > _KNOWN * links.sum(axis=1))] = UNKNOWN
    return reviewed(subjects, said, words, graph)


@cache
def subject_meanings() -> Floats:
    """A unit vector for each subject, from its English cues."""
    english = np.flatnonzero([cue.isascii() for cue in vocabulary().cues])
    cues = static_vectors([cue for cue in vocabulary().cues if cue.isascii()])
    return centred(vocabulary().strengths[english].T @ cues)


def _beliefs(evidence: Floats, confirmed: Floats, words: Matrix, step: Matrix) -> Floats:
    """How likely each subject is. Context settles what a cue means, and speaks for ads that have none."""
    shares = with_values(words, words.data**2)
    asking = scale_columns(shares, 1 / (shares.sum(axis=0) + _SLIGHT))
    shared = row_counts(words) > 1  # the other words pass nothing on
    others = np.maximum(1 - asking.multiply(shares).sum(axis=1)[:, None], 3 * _SLIGHT)
    asking, shares = asking[:, shared], shares[:, shared]
    itself = asking.multiply(shares).sum(axis=1)[:, None]
    beliefs, floor = _believed(evidence), _FLOOR + _ALONE * (1 - step.sum(axis=1))[:, None] ** 2
    for _ in range(_ROUNDS):
        near = step @ beliefs
        by_words = (asking @ (shares.T @ beliefs) - itself * beliefs) / others
        context = (1 - _BY_WORDS) * (near + step @ near) / 2 + _BY_WORDS * by_words
        prior = by_department(beliefs.sum(axis=0) / max(beliefs.sum(), TINY))
        agreement = (by_department(context) + _PRIOR * prior + floor)[:, vocabulary().department_places[1]]
        sharper = context * agreement**_SHARPNESS
        context = sharper * (context.sum(axis=1) / (sharper.sum(axis=1) + TINY))[:, None]
        beliefs = _believed(evidence * (agreement + confirmed)) + context
        beliefs /= np.maximum(beliefs.sum(axis=1, keepdims=True), 1)
    return beliefs


def _believed(evidence: Floats) -> Floats:
    return np.asarray(evidence / (evidence.sum(axis=1, keepdims=True) + _DOUBT))


def _foreign(said: Floats, beliefs: Floats, step: Matrix) -> Flags:
    """The ads of trades that the vocabulary lacks. Their stray cues are few, and disagree."""
    staying = 1 - step.sum(axis=1)

    def around(values: Floats | Flags) -> Floats:
        means = values.astype(float)
        for _ in range(_STEPS):
            means = step @ means + (staying * means.T).T
        return means

    nearby = beliefs + step @ (step @ beliefs)
    own = (np.minimum(said, 1) * nearby).max(axis=1) / (nearby.max(axis=1) + TINY)
    support = around(own) + own / 2
    # Few cues are enough where they all say the same.
    shown = around(np.minimum(said, 1))
    support[shown.max(axis=1) >= np.maximum(_UNANIMOUS * shown.sum(axis=1), _SOME)] = 1
    unknown = support < _KNOWN
    if 1 - unknown.mean() < _MOSTLY_KNOWN:
        return np.ones(len(own), bool)
    if unknown.mean() > _PATCHY:
        foreign = support < _SURE
    else:  # unknown ads among known ones merely have no cue
        foreign = unknown & (around(around(unknown) >= _CORE) >= _FRINGE)
    return np.asarray(foreign & (1 - staying > _WELL_LINKED))


def _chosen(beliefs: Floats, said: Floats, links: Matrix) -> Ints:
    """The likeliest department, and then its likeliest aisle."""
    numbers, places = vocabulary().department_places
    broad = _borne_out(by_department(beliefs), by_department(said), NAMED, links)
    inside = beliefs * (places == broad[:, None])
    inside[:, numbers] *= _WHOLE_DEPARTMENT
    narrow = _borne_out(inside, said, _BACKED_AISLE, links)
    return np.where(narrow != UNKNOWN, narrow, np.where(broad == UNKNOWN, UNKNOWN, numbers[broad]))


def _borne_out(beliefs: Floats, said: Floats, least: float, links: Matrix) -> Ints:
    """Each ad's likeliest column, among those whose ads resemble each other and use its cues."""
    rows, starts, plain = np.arange(len(beliefs)), links.tocoo().row, said >= PLAINLY

    def totals(columns: Ints, values: Floats) -> Floats:
        return sums(columns + 1, values, beliefs.shape[1] + 1)[1:]

    while True:
        chosen = np.where(beliefs.max(axis=1) > _FAINT, beliefs.argmax(axis=1), UNKNOWN)
        sizes = totals(chosen, np.ones(len(chosen)))
        # Stray cues give a subject a few ads whose links all lead elsewhere.
        needed = np.interp(sizes, [_FEW, _SEVERAL], [0, _COHERENT])
        staying = (chosen[starts] == chosen[links.indices]) - needed[chosen[starts]]
        coherent = totals(chosen[starts], links.data * staying) >= -_FAINT_LINKS * sizes
        backing = totals(chosen, np.minimum(said[rows, chosen], 1)) / np.maximum(sizes, 1)
        sound = (sizes == 0) | (backing > PLAINLY - 0.01) | (coherent & (backing >= least))
        if sound.all():
            return chosen
        # A subject that fails keeps the ads that name it plainly, if it has several.
        has_core = totals(chosen, plain[rows, chosen] * 1.0) >= _FEW * min(len(chosen) / _SMALL, 1)
        beliefs = beliefs * (sound | (plain & has_core))


def _claimed(subjects: Ints, said: Floats) -> Floats | None:
    """Factors for the beliefs, if the shop's trade claims any ads: a pet shop's beds are pet supplies."""
    places, known = vocabulary().department_places[1], subjects != UNKNOWN
    sizes = np.bincount(places[subjects[known]], minlength=1)
    if sizes.max() < _MAJORITY * len(subjects):
        return None
    trade = int(sizes.argmax())
    mentioning = sums(subjects[known], np.minimum(said[known, trade], 1) - _OF_THE_TRADE, len(places)) > 0
    claimed = known & mentioning[subjects] & (places[subjects] != trade)
    return (
        np.where(claimed[:, None], (places == trade) / _FAINT, 1).astype(np.float32)
        if claimed.any()
        else None
    )
