"""The cases are model-written."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.qa.checks import CHECKS, Fault, check_rewrite, copied_share, is_poor, kept_share
from perf.checks import percent_stopped, rewrite_rates
from perf.rewrites import load

CORD = ("How long is the cord?", "It's about six feet, plenty for a desk.")
XBOX = ("Does this work with the Xbox 360?", "No.")
STRAP = ("Does it come with a wrist strap?", "Yes, one is in the box.")
FLOAT = ("Is it safe at the pool?", "It is waterproof, but it does not float.")
MIC = ("Is the mic detachable?", "Yes")
WIRELESS = ("Is this headset wireless?", "No")
LINK = ("How exactly does the headset connect?", "A wire runs to the jack on the controller.")
SONG = ("Does a song stop if you dance badly?", "It always plays through the entire song.")
ADAPTER = ("Which adapter is in the box?", "The official one from Microsoft.")


def messages(pair, rewrite):
    return {fault.code: fault.message for fault in check_rewrite(*pair, rewrite)}


@pytest.mark.parametrize(
    ("pair", "rewrite"),
    [
        (CORD, "The cord is about 6 feet long."),
        (CORD, "How long the cord is matters little: six feet suit a desk."),
        (CORD, "When uncoiled, the cord measures 72 inches."),
        (CORD, "The cable has a length of 6'."),
        (CORD, "Should you need it for a desk, the six-foot cord is enough."),
        (CORD, "It is possible to reach a desk with the six-foot cord."),
        (XBOX, "This headset does not work with the Xbox 360."),
        (XBOX, "This headset is incompatible with the Xbox 360."),
        (XBOX, "No Xbox 360 works with this headset."),
        (XBOX, "Do not buy this headset for an Xbox 360."),
        (STRAP, "A wrist strap is included. See https://example.com/my?id=yes for more."),
        (STRAP, 'The box holds a wrist strap marked "Why Me?" in red.'),
        (FLOAT, "The speaker is waterproof enough for the pool, though it won't float."),
        (("Is there a strap?", "No"), "There is no strap."),
        (("Which card fits?", "Type I only"), "Only a Type I card fits this reader."),
        (("Is it wireless?", "No it's wired."), "This mouse is wired, not wireless."),
        (("Is it made in China?", "No, in Japan."), "The knife is made in Japan."),
        (("Is it glossy or matt?", "Matt"), "The finish is matt, not glossy."),
        (("Is a battery included?", "Sold separately."), "The battery is not included."),
        (("Does it fit a No. 2 pencil?", "Yes"), "The sharpener fits No. 2 pencils."),
        (("Is there a keybaord?", "Yes"), "The set has a keyboard."),
        (("Any earbuds?", "Yes, a pair"), "Two ear buds come with the player."),
        (("How tall is it?", '9 1/4"'), "The oven is 9  1/4\N{NO-BREAK SPACE}inches tall."),
        (("How heavy is it?", "2 lbs"), "The stand comes to two pounds."),
        (("Does it work on a Pixel?", "On any Android"), "The app works on every Android phone."),
        (MIC, "The microphone can be removed."),
        (MIC, "The mic detaches."),
        (("Has it a microphone?", "Yes"), "The headset has a mic."),
        (("Do the pads fit a Wii?", "Yes, mine arrived on Monday"), "The pads fit a Wii."),
        (WIRELESS, "The headset is not wireless."),
        (("Is it only for the Wii?", "No"), "The belt is not only for the Wii."),
        (LINK, "The headset connects by wire."),
        (LINK, "The headset connects through a cable plugged into the gamepad."),
        (LINK, "The headset is not wireless: it connects with a wire."),
        (SONG, "Zumba always plays the entire song no matter how badly you do."),
        (ADAPTER, "The box has the official Microsoft adapter, not Turtle Beach's version."),
        (("Работает ли это?", "Да, отлично"), "Устройство работает хорошо."),
    ],
)
def test_a_good_rewrite_has_no_fault(pair, rewrite):
    assert messages(pair, rewrite) == {}


@pytest.mark.parametrize(
    ("code", "pair", "rewrite", "quoted"),
    [
        ("copied", CORD, CORD[1].upper(), "repeats the answer"),
        ("copied", CORD, CORD[0], "repeats the question"),
        ("copied", CORD, " ".join(CORD), "repeats the question and answer"),
        ("yes_no", STRAP, "Yes, the remote has a wrist strap.", "“Yes”"),
        ("yes_no", STRAP, "The remote has a wrist strap, so yeah.", "“yeah”"),
        ("yes_no", XBOX, "No, this headset does not work with the Xbox 360.", "“No”"),
        ("yes_no", XBOX, "No it does not work with the Xbox 360.", "“No”"),
        ("yes_no", XBOX, "For the Xbox 360 the answer is no.", "“no”"),
        ("yes_no", MIC, "Yea the mic is detachable.", "“Yea”"),
        ("yes_no", WIRELESS, "Nah the headset is not wireless.", "“Nah”"),
        ("question", STRAP, "The remote has a wrist strap?", "“has a wrist strap?”"),
        ("question", STRAP, "Does the remote have a wrist strap.", "“Does the”"),
        ("question", CORD, "How long is the cord, six feet.", "“How long is”"),
        ("question", CORD, "The cord is six feet. What else is there to say.", "“What else is”"),
        ("first_person", CORD, "I think my cord is six feet long.", "“I” and “my”"),
        ("bare_pronoun", CORD, "It has a six-foot cord.", "“It”"),
        ("bare_pronoun", STRAP, "They're sold with a wrist strap.", "“They're”"),
        ("bare_pronoun", STRAP, "Yes, it has a wrist strap.", "“it”"),
        ("off_topic", STRAP, "One is in the box with the remote.", "“wrist” or “strap”"),
        ("off_topic", XBOX, "This product does not work.", "“xbox” or “360”"),
        ("changed_fact", LINK, "The headset connects.", "says: “A wire runs"),
        ("changed_fact", LINK, "The headset connects easily.", "says: “A wire runs"),
        ("changed_fact", WIRELESS, "The headset is wireless.", "says “No”"),
        ("changed_fact", ("Is it cordless?", "It is cordless"), "The fan isn't cordless.", "It is"),
        ("changed_fact", ADAPTER, "The adapter is a clone, not the official one.", "official"),
        ("changed_fact", CORD, "The cord is 8 feet long.", "“8 feet”"),
        ("changed_fact", CORD, "The cord is six inches long.", "“six feet”"),
        ("changed_fact", CORD, "The cord is long enough for a desk.", "“six feet”"),
        ("changed_fact", CORD, "The cord is six feet long and never tangles.", "“never”"),
        ("changed_fact", XBOX, "This headset works with the Xbox 360.", "says “No”"),
        ("changed_fact", STRAP, "The remote doesn't come with a wrist strap.", "says “Yes”"),
        ("changed_fact", FLOAT, "The speaker is safe at the pool and floats.", "does not float"),
        ("changed_fact", FLOAT, "The speaker isn't waterproof at the pool.", "It is waterproof"),
    ],
)
def test_a_fault_is_found_and_its_words_are_quoted(code, pair, rewrite, quoted):
    assert quoted in messages(pair, rewrite)[code]


@pytest.mark.parametrize("rewrite", ["qwer asdf zxcv", "This product is nice.", "", "..."])
def test_saying_nothing_scores_worse_than_one_slip(rewrite):
    assert len(check_rewrite(*STRAP, rewrite)) > len(check_rewrite(*STRAP, "It has a strap.")) == 1


@pytest.mark.parametrize("rewrite", ["mic", "Detachable.", "The mic.", "A detachable headset mic"])
def test_a_fragment_is_poor(rewrite):
    assert "not a full sentence" in messages(MIC, rewrite)["question"]
    assert is_poor(check_rewrite(*MIC, rewrite))


def test_the_questions_key_words_are_a_fragment_but_a_terse_sentence_is_not():
    pair = ("Do the games include belts?", "Yes")
    assert "question" in messages(pair, "games include belts")
    assert messages(pair, "Each game includes belts.") == messages(pair, "Games have belts.") == {}


def test_a_sentence_without_spaces_is_no_fragment():
    assert "question" not in messages(("有线吗", "是的"), "这款耳机是有线的")


@pytest.mark.parametrize("answer", ["Yes", "Yea it is!"])
def test_a_bare_yes_has_no_words_to_keep(answer):
    assert list(messages((MIC[0], answer), "The boom can be removed.")) == ["off_topic"]


def test_the_kept_share_grows_with_what_is_said():
    rewrites = ["", "headset", "The headset connects.", "The headset connects by wire."]
    shares = [kept_share(*LINK, rewrite) for rewrite in rewrites]
    assert 0 == shares[0] < shares[1] < shares[2] < shares[3] < 1
    assert kept_share(*MIC, "The microphone detaches.") == 1


def test_the_copied_share_grows_towards_a_copy():
    rewrites = ["", "The cable measures six feet.", "About six feet is plenty for a desk.", CORD[1]]
    shares = [copied_share(*CORD, rewrite) for rewrite in rewrites]
    assert 0 == shares[0] < shares[1] < shares[2] < shares[3] == 1


def test_one_slip_is_not_poor_but_a_paste_is():
    assert not is_poor([])
    assert not is_poor([Fault("bare_pronoun", "")])
    assert is_poor([Fault("bare_pronoun", ""), Fault("yes_no", "")])
    assert is_poor([Fault("copied", "")])


PARTS = [
    *" .,?'\"(/\n\0İſ½²٣",
    "no",
    "not",
    "I",
    "it",
    "is",
    "2",
    "two",
    "feet",
    "cord",
    "how long",
]
TEXTS = st.text() | st.lists(st.sampled_from(PARTS)).map(" ".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_text_gets_at_most_one_fault_a_check_in_order(question, answer, rewrite):
    codes = [fault.code for fault in check_rewrite(question, answer, rewrite)]
    assert codes == [code for code in CHECKS if code in codes]
    assert 0 <= copied_share(question, answer, rewrite) <= 1
    assert 0 <= kept_share(question, answer, rewrite) <= 1


def test_the_web_process_can_check_without_heavy_libraries():
    script = (
        "import sys, modeling.qa.checks, modeling.qa.polishing, modeling.qa.seeds;"
        "print(*{'numpy', 'nltk', 'sklearn', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_the_chance_of_being_stopped_is_at_least_that_of_the_first_ten():
    assert percent_stopped(0) == 0
    assert percent_stopped(100) == 100
    assert 0.1635 < percent_stopped(10) < 0.25  # Five or more of ten, by the binomial: 0.1635%.


def test_rates_on_coqasums_chosen_rewrites(shared):
    rates = rewrite_rates(load(shared / "coqasum/qa_summary_filtered_val.json"), seed=0)
    chosen, corrupted = rates["chosen_percent"], rates["corrupted"]
    assert all(chosen[code] < 12 for code in CHECKS)
    assert chosen["any"] < 28
    assert chosen["stopped"] < 0.5
    assert all(lazy["poor"] > 85 for lazy in rates["lazy_percent"].values())
    assert corrupted["changed_number"]["caught_percent"] > 90
    assert corrupted["changed_unit"]["caught_percent"] > 75
    assert corrupted["negation_added"]["caught_percent"] > 60
    assert corrupted["negation_removed"]["caught_percent"] > 45
    assert rates["ratio"] > 1.5
