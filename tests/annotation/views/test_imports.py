import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation import projects
from annotation.corpus import uploads
from annotation.models import Document, Entity, Import, Role
from jobs.models import Job
from modeling.progress import silent
from tests.modeling.formats.samples import ROWS, as_json, delimited, hotel, pair, tarred, zipped
from tests.modeling.formats.test_tables import SAME_TABLE

HOME = "/projects/hotels/import/"
SHOP = "/projects/shop/import/"


@pytest.fixture
def lead_client(client_for, lead):
    return client_for(lead)


@pytest.fixture
def upload(lead_client):
    def send(files, home=HOME):
        sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
        return lead_client.post(home, {"files": sent}, headers={"Referer": home}, follow=True)

    return send


@pytest.fixture
def submit(lead_client):
    def post(start=False, layout=0, **fields):
        record = Import.objects.latest("pk")
        form = {f"{record.preview['tables'][layout]['key']}-{k}": v for k, v in fields.items()}
        url = record.get_absolute_url()
        form |= {"start": ""} if start else {}
        return lead_client.post(url, form, headers={"Referer": url}, follow=True)

    return post


@pytest.fixture
def bring(upload, submit, run_jobs, lead_client):
    def import_by_page(files):
        upload(files)
        submit(start=True)
        run_jobs()
        return lead_client.get(Import.objects.latest("pk").get_absolute_url())

    return import_by_page


def test_the_preview_needs_no_worker_and_imports_nothing(upload):
    page = upload(
        {"a.csv": delimited(ROWS), "b.zip": zipped({"5.json": as_json(hotel("5", {"u": "Hi."}))})}
    )
    assert "3 reviews of 2 entities" in page.text
    assert "Boston Massachusetts" in page.text
    assert not Job.objects.exists()
    assert not Entity.objects.exists()


def test_corrected_columns_are_shown_and_then_used(upload, submit, run_jobs):
    assert (
        "Choose the column for the entity"
        in upload({"a.csv": b"wo,titel,was\nInn,Gut,Ruhig."}).text
    )
    assert "Choose the entity and the text of a.csv" in submit(start=True).text
    assert "Gut\n\nRuhig." in submit(entity="0", text=["1", "2", ""]).text
    submit(start=True, entity="0", text="2")
    run_jobs()
    assert list(Document.objects.values_list("entity__key", "text")) == [("Inn", "Ruhig.")]


@pytest.mark.parametrize("in_memory", [0, 2**20])
def test_every_format_imports_from_storage(bring, settings, in_memory):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = in_memory
    bring(SAME_TABLE | {"a.tgz": tarred({"a.csv": delimited(ROWS)}, "w:gz")})
    record = Import.objects.get()
    assert (record.documents, record.skipped) == (3, 3 * len(SAME_TABLE))


def test_a_table_can_be_left_out(upload, submit, run_jobs):
    upload({"a.csv": delimited(ROWS), "prices.csv": b"night,price\n1,80"})
    submit(start=True, layout=1, **{"leave-out": "on"})
    run_jobs()
    assert Import.objects.get().notes == ["prices.csv was left out, as you chose."]
    assert Document.objects.count() == 3


def test_the_result_lists_every_skipped_row_and_the_next_step(bring, lead_client):
    page = bring({"a.csv": b"entity,text\na,Fine.\n" + b"a,\n" * 60 + b",Lost."})
    assert "Next: choose pairs" in page.text
    record = Import.objects.get()
    last = lead_client.get(record.get_absolute_url(), {"reason": "It has no text", "page": 2}).text
    assert "a.csv, line 62" in last
    assert "a.csv, line 63" not in last
    assert not default_storage.exists(record.files[0][1])


def test_a_finished_dataset_leads_to_its_version(bring):
    assert "Next: open the dataset" in bring({"dev.json": as_json([pair()])}).text


def test_an_unreadable_upload_is_refused_at_once(upload):
    assert "a.json, line 1, column 2" in upload({"a.json": b"{oops"}).text
    assert not Import.objects.exists()


def test_a_fault_past_the_preview_fails_the_job_and_leaves_nothing(bring):
    page = bring({"a.csv": b"entity,text\n" + b"a,Fine.\n" * 1500 + b'a,"open'})
    assert "a.csv, line 1502" in page.text
    assert not Entity.objects.exists()


def test_a_second_click_or_a_second_run_doubles_nothing(upload, submit, run_jobs):
    upload({"a.csv": delimited(ROWS)})
    submit(start=True)
    assert "already been started" in submit(start=True).text
    run_jobs()
    record = uploads.run(Import.objects.get().pk, silent)
    assert (Job.objects.count(), record.documents, record.skipped) == (1, 3, 0)


def test_discarding_deletes_the_files(upload, lead_client, django_capture_on_commit_callbacks):
    upload({"a.csv": delimited(ROWS)})
    record = Import.objects.get()
    assert default_storage.exists(record.files[0][1])
    with django_capture_on_commit_callbacks(execute=True):
        lead_client.post(reverse("import_delete", args=["hotels", record.pk]))
    assert not default_storage.exists(record.files[0][1])
    assert not Import.objects.exists()


def test_a_stale_discard_button_deletes_no_reviews(bring, lead_client):
    bring({"a.csv": delimited(ROWS)})
    url = reverse("import_delete", args=["hotels", Import.objects.get().pk])
    lead_client.post(url)
    assert Document.objects.count() == 3
    lead_client.post(url, {"documents": ""})
    assert Document.objects.count() == 0


def test_the_corpus_can_be_searched_and_read(bring, lead_client, django_assert_max_num_queries):
    rows = [["e" + str(n), "", "", "", "Fine."] for n in range(60)]
    bring({"a.csv": delimited([*ROWS, *rows, ["x", "<i>Inn</i>", "Bath", "", "<b>Loud</b>"]])})
    with django_assert_max_num_queries(12):
        assert "1–50 of 63" in lead_client.get(HOME).text
    found = lead_client.get(HOME, {"search": "parc PARIS"}).context["entities"]
    assert [(entity.key, reviews) for entity, reviews in found] == [("007", 2)]
    page = lead_client.get(reverse("entity", args=["hotels", Entity.objects.get(key="x").pk])).text
    assert "&lt;b&gt;Loud" in page
    assert "<i>" not in page


def test_only_this_project_s_leads_get_in(bring, client_for, join, outsider):
    bring({"a.csv": delimited(ROWS)})
    record, entity = Import.objects.get().pk, Entity.objects.first().pk
    own = [f"{record}/", f"{record}/delete/", f"entities/{entity}/"]
    teammates = [client_for(join(role, role)) for role in (Role.ANNOTATOR, Role.RESEARCHER)]
    projects.create(name="Other", slug="other", workflow="comparative", lead=outsider)
    stranger = client_for(outsider)
    for path in ["", "clear/", *own]:
        statuses = [client.post(HOME + path).status_code for client in [*teammates, stranger]]
        assert statuses == [403, 403, 404]
    for path in own:
        assert stranger.post(f"/projects/other/import/{path}").status_code == 404
    assert Document.objects.count() == 3


def test_a_qa_project_offers_its_own_fields_and_words(shop, upload, submit, run_jobs, lead_client):
    page = upload(
        {"a.csv": b"ware,question,antwort\nFan,<b>Rot?,Ja\nFan,Leise?,Ja\nFan,<b>Rot?,Nein"}, SHOP
    )
    assert "Question type" in page.text
    assert "Region" not in page.text
    assert "3 QA pairs of 1 product" in submit(entity="0", answer="2").text
    submit(start=True, entity="0", answer="2")
    run_jobs()
    result = lead_client.get(Import.objects.get().get_absolute_url())
    assert f'href="{reverse("seeds", args=["shop"])}?add#add">Next: choose products' in result.text
    assert "Categories" in lead_client.get(SHOP).text
    page = lead_client.get(reverse("entity", args=["shop", Entity.objects.get().pk]))
    shown = [(asked, [a.text for a in answers]) for asked, answers in page.context["questions"]]
    assert shown == [("<b>Rot?", ["Ja", "Nein"]), ("Leise?", ["Ja"])]
    assert "&lt;b&gt;Rot?" in page.text


def test_reviews_in_a_qa_project_are_told_where_they_belong(shop, upload):
    for files in ({"a.csv": delimited(ROWS)}, {"dev.json": as_json([pair()])}):
        assert "belong in a project with the workflow comparative" in upload(files, SHOP).text


def test_the_preview_shows_splits_and_counts_a_copy_as_skipped(upload):
    files = {"dev.json": as_json([pair()]), "more.json": as_json([pair("C", "D")])}
    page = upload(files | {"a.csv": delimited([*ROWS, ROWS[1]])})
    for words in ("In dev", "No split", "placed at random", "4 rows give 3 reviews", "Skipped 1."):
        assert words in page.text


def test_a_search_is_counted_only_a_little_past_its_page(project, lead_client):
    Entity.objects.bulk_create(Entity(project=project, key=f"inn-{n:03}") for n in range(260))
    first, last = (
        lead_client.get(reverse("imports", args=["hotels"]), {"search": "inn", "page": page}).text
        for page in (1, 6)
    )
    assert "1–50 of 150 or more" in first
    assert "251–260 of 260<" in last and "inn-259" in last
