"""Cuts a ranking to the length that was asked for, for each story and each article."""

from typing import NamedTuple

import numpy as np

from storytree.numeric.arrays import Bools, Floats, Hashes, Ints, ascending, offsets_of
from storytree.numeric.jit import compiled
from storytree.settings import SummarySettings
from storytree.summaries.base import USUAL_SENTENCES, Stories, Summariser


class Summaries(NamedTuple):
    """One value for each sentence."""

    scores: Floats
    in_story: Bools
    in_article: Bools


class _Sentences(NamedTuple):
    priorities: Floats
    costs: Ints
    fingerprints: Hashes
    clutter: Bools


def summarise(stories: Stories, summariser: Summariser, settings: SummarySettings) -> Summaries:
    batch, (firsts, stops) = stories.batch, stories.spans.T
    story_counts = np.diff(stories.offsets)
    costs = batch.spaced_lengths() if settings.words else np.ones(len(batch.starts), np.int64)
    if settings.words:
        totals = offsets_of(costs)
        budgets = np.full(len(firsts), settings.words)
        counts = _share(stops - firsts, settings.words / (totals[stops] - totals[firsts]))
        article_budgets = np.full(len(batch), settings.words)
    elif settings.ratio:
        counts = budgets = _share(stops - firsts, settings.ratio)
        article_budgets = _share(np.diff(batch.offsets), settings.ratio)
    elif settings.sentences:
        budgets = np.full(len(firsts), settings.sentences)
        counts = np.minimum(budgets, stops - firsts)
        article_budgets = np.full(len(batch), settings.sentences)
    else:
        counts = budgets = summariser.own_counts(stories)
        article_budgets = np.maximum(story_counts, USUAL_SENTENCES)
    scores, priorities = summariser.rank(stories, counts)
    sentences = _Sentences(
        priorities, costs, batch.fingerprints, stories.clutter & summariser.avoids_clutter
    )
    is_exact = bool(settings.sentences or settings.ratio)
    chosen = _choose(sentences, stories.spans, stories.offsets, budgets, article_budgets, is_exact)
    return Summaries(scores, *chosen)


def _share(sizes: Ints, ratio: float | Floats) -> Ints:
    return np.clip(np.floor(sizes * ratio + 0.5).astype(np.int64), 1, sizes)


@compiled
def _choose(
    sentences: _Sentences,
    spans: Ints,
    story_offsets: Ints,
    budgets: Ints,
    article_budgets: Ints,
    is_exact: bool,
) -> tuple[Bools, Bools]:
    """Clutter fills a summary only where an exact length leaves no choice, and never a story's."""
    total = len(sentences.costs)
    in_story, in_article = np.zeros(total, np.bool_), np.zeros(total, np.bool_)
    turns = np.full(total, np.inf)
    for article in range(len(article_budgets)):
        own = spans[story_offsets[article] : story_offsets[article + 1]]
        # Turns go round the stories, the largest first.
        for place, story in enumerate(ascending((own[:, 0] - own[:, 1]).astype(np.float64))):
            first, stop = own[story, 0], own[story, 1]
            order = first + ascending(-sentences.priorities[first:stop])
            budget = budgets[story_offsets[article] + story]
            _take(sentences, order, budget, is_exact and len(own) == 1, in_story)
            for rank, sentence in enumerate(order):
                is_filler = rank > 0 and sentences.clutter[sentence]
                turns[sentence] = (rank + total * is_filler) * len(own) + place
        first, stop = own[0, 0], own[-1, 1]
        if len(own) == 1:
            for sentence in range(first, stop):
                in_article[sentence] = in_story[sentence]
        else:
            order = first + ascending(turns[first:stop])
            _take(sentences, order, article_budgets[article], is_exact, in_article)
    return in_story, in_article


@compiled
def _take(sentences: _Sentences, order: Ints, budget: int, is_exact: bool, chosen: Bools) -> None:
    """Take distinct sentences in order while they fit. If none fits, take the first alone."""
    _, costs, fingerprints, clutter = sentences
    taken = np.empty(len(order), np.uint64)
    count = passed_over = 0
    for sentence in order:
        # Looking further down would fill the last few words of a budget with scraps.
        if budget == 0 or (count and passed_over >= 3):
            break
        if clutter[sentence] and not clutter[order[0]] and not is_exact:
            continue
        if costs[sentence] > budget:
            passed_over += 1
            continue
        for earlier in range(count):
            if taken[earlier] == fingerprints[sentence]:
                break
        else:
            chosen[sentence], taken[count] = True, fingerprints[sentence]
            budget -= costs[sentence]
            count += 1
    if count == 0:
        chosen[order[0]] = True
