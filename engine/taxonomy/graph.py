"""The default builder: a neighbour graph, average linkage on words and topics together, and a readable cut."""

from typing import NamedTuple

import numpy as np

from bayleaf.engine.kernels import Floats, Ints
from bayleaf.engine.progress import Progress
from bayleaf.engine.taxonomy.category import UNRELATED, WORDLESS
from bayleaf.engine.taxonomy.group import Group
from bayleaf.engine.taxonomy.linkage import average_linkage, coarsen
from bayleaf.engine.taxonomy.shaping import BRANCHES, LEVELS, absorb_strays, catch_alls, shape
from bayleaf.engine.taxonomy.sparse import (
    Rows,
    largest,
    mean_rows,
    membership,
    nearest,
    row_counts,
    scale_columns,
    split_by,
    tally,
    unit_rows,
)
from bayleaf.engine.taxonomy.topics import centred, term_weights, topic_vectors, unit
from bayleaf.engine.taxonomy.vectors import Vectors

SAMPLE = 12_000  # distinct ads that shape the tree; any others are then sorted into it
CELLS = 1_500  # small groups of close ads, which stay together
NEIGHBOURS = 30
ROUNDS = 2  # of weighting terms by how topical they have proved
TOPIC_WEIGHT = 0.1  # against the similarity of words
MEANING_WEIGHT = 1.0
MEANING_GRAPH = 1.0
MEANING_TOPIC = 0.0
CELL_TERMS = 60
_BLOCK = 1_000
_STAGE = "Grouping ads"


class Points(NamedTuple):
    """Ads, or the means of groups of them."""

    words: Rows
    meanings: Floats  # has no columns without sentence embeddings

    def take(self, rows: Ints) -> "Points":
        return Points(self.words[rows], self.meanings[rows])

    def means(self, groups: Ints) -> "Points":
        averaging = mean_rows(membership(groups))
        return Points(averaging @ self.words, averaging @ self.meanings)

    def nearest(self, targets: "Points", count: int) -> Rows:
        """For each point, the similarity of the closest targets."""
        if not self.meanings.shape[1]:
            return nearest(self.words, targets.words, count)
        blocks, transposed = [], targets.words.T.tocsr()
        count = min(count, len(targets.meanings))
        for start in range(0, len(self.meanings), _BLOCK):
            block = slice(start, start + _BLOCK)
            scores = (self.words[block] @ transposed).toarray() + MEANING_GRAPH * self.meanings[
                block
            ] @ targets.meanings.T
            top = np.argpartition(scores, -count, axis=1)[:, -count:].copy()
            blocks.append((top, np.take_along_axis(scores, top, axis=1)))
        columns, values = (np.concatenate(part).ravel() for part in zip(*blocks, strict=True))
        rows, close = np.arange(len(columns)) // count, values > 0
        return tally(rows[close], columns[close], (len(self.meanings), len(targets.meanings)), values[close])


def group_by_graph(
    vectors: Vectors, meanings: Floats | None, progress: Progress, levels: int = LEVELS
) -> tuple[Group, Floats]:
    """The tree, and how much each term tells of an ad's topic."""
    progress.step(_STAGE)
    firsts, copies = _distinct(vectors.counts)
    words, columns = _shared_words(vectors, firsts)
    points = Points(
        words, np.empty((len(firsts), 0), np.float32) if meanings is None else centred(meanings[firsts])
    )
    wordless = np.diff(vectors.counts.indptr)[firsts] == 0
    related = np.flatnonzero((np.diff(words.indptr) > 0) | (points.meanings.any(axis=1) & ~wordless))
    loose = np.setdiff1d(np.flatnonzero(~wordless), related).tolist()

    root, weights = Group(), np.full(vectors.shape[1], 0.1)
    if len(related):
        branches = BRANCHES - bool(loose or len(related) > SAMPLE) - int(wordless.any())
        root, lost, weights[columns] = _tree(points.take(related), levels, branches, progress)
        for leaf in root.leaves():
            leaf.members = related[leaf.members].tolist()
        loose += related[lost].tolist()
    if len(root.children) + len(loose) + wordless.any() <= BRANCHES:
        root.children += [Group(members=[member]) for member in loose]
    else:
        root.children.append(Group(members=loose, label=UNRELATED))
    if wordless.any():
        root.children.append(Group(members=np.flatnonzero(wordless).tolist(), label=WORDLESS))
    for leaf in root.leaves():
        leaf.members = [row for member in leaf.members for row in copies[member]]
    return root, weights


def _distinct(counts: Rows) -> tuple[Ints, list[list[int]]]:
    """The first of each set of rows with the same words, and the whole sets."""
    salt = np.random.default_rng(0).integers(2**63, size=counts.shape[1], dtype=np.uint64)
    _, firsts, kinds = np.unique(counts.astype(np.uint64) @ salt, return_index=True, return_inverse=True)
    return firsts, split_by(kinds)


def _shared_words(vectors: Vectors, rows: Ints) -> tuple[Rows, Ints]:
    """Weighted vectors over the columns that link two of the rows, and those columns."""
    users = row_counts(vectors.counts[rows])
    idf = 1 + np.log((len(rows) + 1) / (users + 1))
    columns = np.flatnonzero(users > 1)
    return vectors.weighted(np.sqrt(idf) * (users > 1))[rows][:, columns], columns


def _tree(points: Points, levels: int, branches: int, progress: Progress) -> tuple[Group, Ints, Floats]:
    """The tree, the points that found no place in it, and the terms' weights. Points are in a random order."""
    sample = points.take(np.arange(min(SAMPLE, len(points.meanings))))
    weights, plain = np.ones(sample.words.shape[1]), sample.words
    for round in range(ROUNDS + 1):
        progress.step(_STAGE, round, ROUNDS + 3)
        sample = sample._replace(words=unit_rows(scale_columns(plain, weights)))
        graph = sample.nearest(sample, 1 + min(NEIGHBOURS, int(0.7 * len(sample.meanings) ** 0.5)))
        graph = graph + graph.T.tocsr()
        topics = topic_vectors(sample.words, graph)
        if round < ROUNDS:
            weights = term_weights(plain, topics)

    progress.step(_STAGE, ROUNDS + 1, ROUNDS + 3)
    cells = coarsen(graph, CELLS)
    sizes, centres, cell_topics = (
        np.bincount(cells),
        sample.means(cells),
        mean_rows(membership(cells)) @ topics,
    )
    close = (centres.words @ centres.words.T).toarray()
    similarity = (
        close
        + MEANING_WEIGHT * centres.meanings @ centres.meanings.T
        + TOPIC_WEIGHT * cell_topics @ cell_topics.T
    )
    dendrogram = average_linkage(similarity.copy(), sizes)
    root = shape(dendrogram, catch_alls(dendrogram, close), levels, branches)
    for child in root.children:
        absorb_strays(child, similarity, sizes)

    progress.step(_STAGE, ROUNDS + 2, ROUNDS + 3)
    points = points._replace(words=unit_rows(scale_columns(points.words, weights)))
    cells = _extend(cells, centres, points)
    members = split_by(cells + 1)[1:]
    for leaf in root.leaves():
        leaf.members = [member for cell in leaf.members for member in members[cell]]
    return root, np.flatnonzero(cells < 0), weights


def _extend(sampled: Ints, centres: Points, points: Points) -> Ints:
    """A cell for each point: the closest one, or that of the closest point that has one, or else -1."""
    cells = np.pad(sampled, (0, len(points.meanings) - len(sampled)), constant_values=-1)
    if len(rest := np.flatnonzero(cells < 0)):
        outlines = Points(unit_rows(largest(centres.words, CELL_TERMS)), unit(centres.meanings))
        found = points.take(rest).nearest(outlines, 1).tocoo()
        cells[rest[found.row]] = found.col
    if len(rest := np.flatnonzero(cells < 0)):
        placed = np.flatnonzero(cells >= 0)
        found = points.take(rest).nearest(points.take(placed), 1).tocoo()
        cells[rest[found.row]] = cells[placed[found.col]]
    return cells
