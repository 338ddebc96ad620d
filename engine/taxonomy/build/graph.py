"""The default builder: a neighbour graph, average linkage on words and topics, and a readable cut."""

from math import isqrt

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.language.neighbours import Points
from bayleaf.engine.language.sparse import Matrix, largest, row_counts, split_by, unit_rows
from bayleaf.engine.language.topics import centred, term_weights, topic_similarity, topic_vectors, unit
from bayleaf.engine.language.vectors import Vectors
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.build.cut import BRANCHES, FEWEST, LEVELS, absorb_strays, catch_alls, cut_tree
from bayleaf.engine.taxonomy.build.group import Group
from bayleaf.engine.taxonomy.build.linkage import average_linkage, coarsen
from bayleaf.engine.taxonomy.category import UNRELATED, WORDLESS

SAMPLE = 12_000  # distinct ads that shape the tree; any others are then sorted into it
CELLS = 1_500  # small groups of close ads, which stay together
_CELL_TERMS = 60  # that describe a cell when ads are sorted into it
_NEIGHBOURS = 30
_ROUNDS = 2  # of weighting terms by how topical they have proved
_TOPIC_WEIGHT, _MEANING_WEIGHT = 0.1, 3  # against the similarity of words
_UNSHARED_WEIGHT = 0.3  # the topicality of a term that links no two ads
_FEW = 60  # among no more ads than this, even a single one deserves a category
_ONE_TOPIC = 0.05  # ads that are all this alike form one category beside those that resemble no others
_STAGE, _STEPS = "Grouping ads", _ROUNDS + 3


def group_by_graph(
    vectors: Vectors, meanings: Floats | None, progress: Progress, levels: int = LEVELS
) -> tuple[Group, Floats]:
    """The tree, and each term's topicality."""
    progress.step(_STAGE, 0, _STEPS)
    # Ads that differ only in words that no other ad has, such as model numbers, are one point.
    hashes = _hashes(vectors.counts)
    distinct = np.unique(hashes, return_index=True)[1]
    users = row_counts(vectors.counts[distinct])
    shared = np.flatnonzero(users > 1)
    if meanings is None:
        meanings, linking = np.empty((len(hashes), 0), np.float32), _hashes(vectors.counts[:, shared])
        hashes = np.where(linking > 0, linking, hashes)
    _, firsts, kinds, copies = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    idf = 1 + np.log((len(distinct) + 1) / (users + 1))
    words = vectors.weighted(np.sqrt(idf) * (users > 1))[firsts][:, shared]
    points = Points(words, centred(meanings[firsts]), copies)

    usable = np.diff(vectors.counts.indptr)[firsts] > 0
    related = np.flatnonzero(usable & ((np.diff(words.indptr) > 0) | points.meanings.any(axis=1)))
    root, weights = Group(), np.full(len(users), _UNSHARED_WEIGHT)
    branches = BRANCHES - (not usable.all())
    if len(related):
        beside_loose = len(related) < usable.sum() <= _FEW and levels > 1
        root, weights[shared] = _tree(points.take(related), levels, branches - 1, beside_loose, progress)
        root.renumber([[member] for member in related.tolist()])
    _add_loose(root, np.flatnonzero(usable), copies, branches)
    if not usable.all():
        root.children.append(Group(members=np.flatnonzero(~usable).tolist(), label=WORDLESS))
    root.renumber(split_by(kinds))
    return root, weights


def _hashes(counts: Matrix) -> Ints:
    """Equal for equal rows, and zero for empty ones."""
    salt = np.random.default_rng(0).integers(2**63, size=counts.shape[1], dtype=np.uint64)
    return np.asarray(counts.astype(np.uint64) @ salt)


def _add_loose(root: Group, members: Ints, copies: Ints, branches: int) -> None:
    """Give a place to the members that have none, since they resemble no others."""
    least = 1 if len(members) <= _FEW else FEWEST
    root.children = [child for child in root.children if copies[child.all_members()].sum() >= least]
    loose = sorted(np.setdiff1d(members, root.all_members()).tolist(), key=lambda member: -copies[member])
    worthy, room = int((copies[loose] >= least).sum()), branches - len(root.children)
    alone = min(worthy, room if len(loose) <= room else room - 1)
    root.children += [Group(members=[member]) for member in loose[:alone]]
    if loose[alone:]:
        root.children.append(Group(members=loose[alone:], label=UNRELATED))


def _tree(
    points: Points, levels: int, branches: int, beside_loose: bool, progress: Progress
) -> tuple[Group, Floats]:
    """The tree and the terms' topicality. The points are shuffled, so the first are a fair sample."""
    plain = points.take(np.arange(min(SAMPLE, points.size)))
    weights: Floats = np.ones(plain.words.shape[1])
    for round in range(_ROUNDS + 1):
        sample = plain.reweighted(weights)
        graph = sample.nearest(sample, 1 + min(_NEIGHBOURS, isqrt(sample.size)))
        graph = graph + graph.T.tocsr()
        topics = topic_vectors(sample.words, graph)
        if round < _ROUNDS:
            weights = term_weights(plain.words, topics)
        progress.step(_STAGE, round + 1, _STEPS)

    cells = coarsen(graph, CELLS)
    centres = sample.means(cells)
    in_words = (centres.words @ centres.words.T).toarray()
    similarity = in_words + _MEANING_WEIGHT * centres.meanings @ centres.meanings.T
    similarity += _TOPIC_WEIGHT * topic_similarity(topics, graph, cells)
    dendrogram = average_linkage(similarity.copy(), centres.sizes)
    one_topic = beside_loose and min(dendrogram.similarities, default=0) > _ONE_TOPIC
    root = cut_tree(dendrogram, catch_alls(dendrogram, in_words), levels - one_topic, branches)
    if one_topic:
        root = Group([root])
    for child in root.children:
        absorb_strays(child, similarity, centres.sizes)

    progress.step(_STAGE, _STEPS - 1, _STEPS)
    root.renumber(split_by(_extended(cells, centres, points.reweighted(weights)) + 1)[1:])
    return root, weights


def _extended(sampled: Ints, centres: Points, points: Points) -> Ints:
    """A cell for each point: the closest one, or that of the closest point that has one, or else -1."""
    cells = np.pad(sampled, (0, points.size - len(sampled)), constant_values=-1)
    if len(rest := np.flatnonzero(cells < 0)):
        outlines = Points(
            unit_rows(largest(centres.words, _CELL_TERMS)), unit(centres.meanings), centres.sizes
        )
        found = points.take(rest).nearest(outlines, 1).tocoo()
        cells[rest[found.row]] = found.col
    if len(rest := np.flatnonzero(cells < 0)):
        placed = np.flatnonzero(cells >= 0)
        found = points.take(rest).nearest(points.take(placed), 1).tocoo()
        cells[rest[found.row]] = cells[placed[found.col]]
    return cells
