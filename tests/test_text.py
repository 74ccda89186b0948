import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from nltk.tokenize import NLTKWordTokenizer

import storytree
from storytree.numeric.arrays import offsets_of
from storytree.numeric.hashing import number_keys
from storytree.text.nltk_parts import nltk_words
from support import TOPICAL

LANGUAGES = {
    "fr": [
        "M. Durand a ouvert le nouveau pont de la ville ce matin.",
        "Les travaux du pont ont duré trois ans.",
        "Les habitants se disent satisfaits du résultat.",
    ],
    "de": [
        "Die Stadt hat am 3. Mai die neue Brücke eröffnet.",
        "Der Bau der Brücke kostete ca. 40 Mio. Euro.",
        "Viele Bürger kamen zur Feier.",
    ],
    "es": [
        "El Sr. Ortega inauguró ayer el nuevo puente de la ciudad.",
        "¿Cuánto costó la obra?",
        "Los vecinos dicen que el puente era necesario.",
    ],
    "ru": [
        "В городе сегодня открыли новый мост через реку.",
        "Строительство моста началось в 2020 г. и шло три года.",
        "Жители довольны результатом.",
    ],
    "ar": [
        "افتتحت المدينة اليوم جسرا جديدا فوق النهر.",
        "كم استغرق بناء الجسر؟",
        "قال السكان إن الجسر سيخفف الازدحام.",
    ],
    "hi": [
        "शहर में आज नदी पर नया पुल खोला गया।",
        "पुल को बनाने में तीन साल लगे।",
        "लोगों ने इस पर खुशी जताई है।",
    ],
    "zh": ["市政府今天宣布新大桥正式通车。", "这座大桥的建设历时三年！", "市民们对此表示欢迎。"],
    "ja": [
        "市は今日、新しい橋の開通を発表しました。",
        "市長は「三年かかりました。」と話しました。",
        "住民は完成を喜んでいます。",
    ],
}


def analyze(text, **settings):
    return storytree.analyze([text], settings=settings).to_pylist()[0]


def sentences_of(row):
    return [row["text"][s["start_char"] : s["end_char"]] for s in row["sentences"]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_languages_are_detected_split_and_not_cut_up(language):
    sentences = LANGUAGES[language]
    row = analyze(("" if language in ("zh", "ja") else " ").join(sentences))
    assert (row["language"], sentences_of(row)) == (language, sentences)
    assert row["is_roundup"] is (False if language == "fr" else None)
    assert all((s["boundary"] is None) == (language != "fr") for s in row["sentences"])


def test_a_given_language_wins_in_any_usual_spelling():
    given = ["pt-BR", "fra", "German", "", "no such tongue"]
    table = storytree.analyze([TOPICAL[0]["text"]] * 5, languages=given)
    assert table["language"].to_pylist() == ["pt", "fr", "de", "en", "en"]


def test_users_add_abbreviations():
    text = "The motion came from Whp. Ostrander on Monday. It failed."
    assert len(analyze(text)["sentences"]) == 3
    assert len(analyze(text, sentences={"abbreviations": ["Whp."]})["sentences"]) == 2


def test_an_opening_quote_after_a_stop_starts_the_next_sentence():
    text = "The firm has moved to Texas.“The weather is better,” its founder said."
    assert sentences_of(analyze(text))[0] == "The firm has moved to Texas."


def test_a_page_gives_its_main_text():
    paragraphs = TOPICAL[0]["text"].split("\n\n")
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    page = (
        "<!DOCTYPE html><html><body><nav><a "
        f"href='/'>Home</a></nav><article>{body}</article><footer>Jobs</footer><script>track()</script></body></html>"
    )
    assert analyze(page)["text"].split("\n\n") == paragraphs


def test_stray_markup_goes_and_other_text_stays():
    assert (
        analyze("<p>Fish &amp; chips <b>won</b>.</p><p>Pie lost.</p>")["text"]
        == "Fish & chips won.\n\nPie lost."
    )
    plain = "  If a <b and c> d,\r\nwrite to <jo@example.org> at AT&T.  "
    assert analyze(plain)["text"] == plain


@pytest.mark.parametrize(
    "furniture",
    [
        "By Ada Stone, Staff Writer",
        "The Kessler Bridge toll vote at City Council on Tuesday. Photograph: Corvane Wire",
        "Ada Stone/AP Drivers cross the Kessler Bridge before the City Council toll vote.",
        "Related: City Council votes on Kessler Bridge tolls for drivers",
        "Sign up for our newsletter to follow the Kessler Bridge toll vote.",
        'Media playback is unsupported: drivers chant "no tolls" at the Kessler Bridge.',
        "We use cookies to bring you City Council news.",
    ],
)
def test_furniture_is_not_chosen_even_when_there_is_little_else(furniture):
    news = [
        "City Council voted on Tuesday for tolls on the Kessler Bridge.",
        "Drivers will pay from July.",
    ]
    assert storytree.summarize("\n\n".join([furniture, *news])) == news


def test_a_summary_opens_with_neither_a_pronoun_nor_half_a_quotation():
    text = (
        "Mayor Ada Stone spoke on Monday. He said the bridge toll would pay for the new bridge. "
        '"The bridge toll is fair. The bridge toll will pay for the bridge," the mayor said. '
        "The bridge toll starts in July."
    )
    assert storytree.summarize(text, sentences=1)[0] in (
        "Mayor Ada Stone spoke on Monday.",
        "The bridge toll starts in July.",
    )


@given(
    st.lists(
        st.sampled_from(
            [
                *"\"'.,:;()?!-$&“”’« ",
                " ",
                " ",
                "\n",
                "...",
                "--",
                "'s",
                "n't",
                "cannot",
                "Gonna",
                "wanna",
                "'Tis",
                "U.S.",
                "rain",
                "3",
                "é",
            ]
        ),
        max_size=14,
    ).map("".join)
)
@example('"We cannot," Mr. O\'Neil said (twice). "It\'s $3.50, isn\'t it." ) ')
def test_cached_pieces_give_the_words_of_nltks_tokeniser(sentence):
    def words(tokens):
        return [(place > 0, t) for place, t in enumerate(tokens) if any(map(str.isalnum, t))]

    assert words(nltk_words(sentence)) == words(NLTKWordTokenizer().tokenize(sentence))


@given(st.lists(st.lists(st.integers(1, 40), max_size=90), max_size=4))
def test_keys_are_numbered_within_their_runs(runs):
    keys = np.array([key for run in runs for key in run], np.uint64)  # Small keys share a slot.
    ends = offsets_of([len(run) for run in runs])
    numbers, firsts, offsets = number_keys(keys, np.stack([ends[:-1], ends[1:]], 1))
    assert keys[firsts].tolist() == [key for run in runs for key in dict.fromkeys(run)]
    assert keys[firsts[numbers]].tolist() == keys.tolist()
    assert np.diff(offsets).tolist() == [len(set(run)) for run in runs]
