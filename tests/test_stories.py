import pytest

import storytree
from support import ROUNDUPS, TOPICAL


def analyze(rows, **settings):
    return storytree.analyze(
        [r["text"] for r in rows], [r["title"] for r in rows], settings
    ).to_pylist()


def test_roundups_are_recognised_and_cut_near_their_starts():
    rows = analyze(ROUNDUPS)
    assert all(row["is_roundup"] for row in rows)
    known = {(n, start) for n, given in enumerate(ROUNDUPS) for start in given["story_starts"]}
    found = {(n, story["start_char"]) for n, row in enumerate(rows) for story in row["stories"]}
    assert 2 * len(known & found) / (len(known) + len(found)) > 0.7


def test_roundups_are_recognised_without_titles_and_lines():
    bare = [{"title": None, "text": " ".join(row["text"].split())} for row in ROUNDUPS]
    assert sum(row["is_roundup"] for row in analyze(bare)) >= len(bare) - 1


def test_topical_articles_stay_whole():
    assert sum(row["is_roundup"] for row in analyze(TOPICAL)) <= 1


def test_a_roundups_summary_takes_from_every_story_and_the_largest_first():
    for row, short in zip(
        analyze(ROUNDUPS), analyze(ROUNDUPS, summary={"sentences": 2}), strict=True
    ):
        starts = [s["start_char"] for s in row["sentences"]]
        members = [
            {n for n, at in enumerate(starts) if s["start_char"] <= at < s["end_char"]}
            for s in row["stories"]
        ]
        assert all(own & set(row["summary_sentences"]) for own in members)
        chosen = [own for own in members if own & set(short["summary_sentences"])]
        assert sorted(map(len, chosen)) == sorted(map(len, members))[-2:]


@pytest.mark.parametrize("summary", [{}, {"sentences": 5}, {"method": "salient-stl"}])
def test_greetings_adverts_and_sign_offs_are_in_no_storys_summary(summary):
    furniture = [
        "Good morning, and welcome to the briefing.",
        "Advertisement",
        "Thanks for reading, and see you tomorrow.",
    ]
    items = ["\n\n".join(row["text"].split("\n\n")[:2]) for row in TOPICAL[:5]]
    text = "\n\n".join([furniture[0], *items[:2], furniture[1], *items[2:], furniture[2]])
    (row,) = analyze([{"title": "Morning briefing", "text": text}], summary=summary)
    assert len(row["stories"]) >= 4
    assert not {line for story in row["stories"] for line in story["summary"].split("\n")} & set(
        furniture
    )


def test_split_false_recognises_but_does_not_cut():
    (row,) = analyze(ROUNDUPS[:1], roundups={"split": False})
    assert (row["is_roundup"], len(row["stories"])) == (True, 1)
