import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.formats.records import Review, Subject
from modeling.formats.tripadvisor import JUNK, name_regions
from tests.modeling.formats.samples import as_json, hotel, records


def test_junk_is_skipped_and_the_url_gives_name_and_region():
    data = hotel("5", {"UR1": " Fine. ", "UR2": "Best...   showReview(504, 'full');"})
    good, junk = records("5.json", as_json(data))
    inn = Subject("5", "Inn 5", "Boston Massachusetts", "g60745")
    assert good == Review("5.json, review 1", inn, "UR1", " Fine. ")
    assert (junk.place, junk.reason) == ("5.json, review 2", JUNK)


def test_a_given_name_is_kept():
    [review] = records("5.json", as_json(hotel("5", {"UR1": "Fine."}, Name="Bed &amp; Board")))
    assert review.subject.name == "Bed & Board"


def test_a_hotel_without_its_list_of_reviews_is_refused():
    with pytest.raises(InputError, match=r"5\.json: a hotel needs"):
        records("5.json", as_json({"HotelInfo": {}}))


spellings = st.sampled_from(["", "Rome", "rome", "Rome Lazio", "Rome (g1)"])
subjects = st.lists(
    st.builds(
        Subject, st.just("h"), region=spellings, region_code=st.sampled_from(["g1", "g2", "g3"])
    )
)


@given(subjects, subjects)
def test_each_code_gets_one_name_of_its_own_across_imports(first, second):
    known = name_regions(first, {})
    new = name_regions(second, known)
    names = known | new
    assert not known.keys() & new.keys()
    assert names.keys() == {subject.region_code for subject in first + second}
    assert len(set(names.values()) - {""}) == len(names)
