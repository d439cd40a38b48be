"""From a finished dataset to a blind study's LaTeX: a real server, worker and browser."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import JOB, click, submit, tab

TFIDF = "LexRank (TF-IDF)"


def open_version(site, new_page, *, workflow, file):
    lead = new_page()
    lead.goto(site.link)
    steps.import_into_new_project(lead, workflow=workflow, file=file)
    judges = steps.invite_annotators(lead, new_page)
    tab(lead, "Datasets")
    lead.get_by_role("link", name="Version 1").click(**JOB)
    return lead, judges


def launch(lead, *, examples, methods, with_references):
    """Return the number of tasks that the forecast promised for each method."""
    lead.get_by_role("link", name="Human studies").click()
    lead.get_by_role("link", name="New study").click()
    lead.get_by_label("Name").fill("R&D's 100% study")
    lead.get_by_label("The references").set_checked(with_references)
    for box in lead.get_by_role("group", name="Methods").locator("label").all():
        box.locator("input").set_checked(box.inner_text().strip() in methods)
    lead.get_by_label("Examples, at most").fill(str(examples))
    click(lead, "See the size")
    tasks = [int(cell) for cell in lead.locator("tbody td:nth-child(3)").all_inner_texts()]
    click(lead, "Launch the study")
    expect(lead.get_by_text("Results appear here")).to_be_visible(**JOB)
    return tasks


def judge(page, tasks, keys):
    """Do the first study stage that has work. `keys(page)` answers the task on the screen."""
    page.reload()
    page.get_by_role("link", name="Start judging").first.click()
    click(page, "Got it")
    for number in range(1, tasks + 1):
        assert "LexRank" not in page.content()
        page.keyboard.type(keys(page))
        submit(page, "Enter", number)
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    steps.leave(page)


def latex(lead):
    lead.reload()
    link = lead.get_by_role("link", name="LaTeX").first
    expect(link).to_be_visible(**JOB)
    expect(lead.get_by_text("Provisional")).to_have_count(0)
    with lead.expect_download() as download:
        link.click()
    return Path(download.value.path()).read_text()


def fewest_questions_first(page):
    """Extracts keep their question marks, so the reference has the fewest."""
    texts = page.locator(".candidates p").all_inner_texts()
    ranked = sorted(range(len(texts)), key=lambda place: texts[place].count("?"))
    return f"{ranked[0] + 1}{ranked[-1] + 1}" * 3


def test_best_worst_scaling_of_products(site, new_page, shared):
    file = shared / "coqasum/qa_summary_filtered_val.json"
    lead, judges = open_version(site, new_page, workflow="qa", file=file)
    steps.run_systems(lead, TFIDF, "LexRank (embeddings)")
    (tasks,) = launch(lead, examples=4, methods=["Best-Worst Scaling"], with_references=True)
    assert tasks == 4
    for page in judges.values():
        judge(page, tasks, fewest_questions_first)

    table = latex(lead)
    assert all(word in table for word in ("\\begin{tabular}", TFIDF, "Informativeness"))
    assert "100.0" in next(line for line in table.splitlines() if line.startswith("References"))


def test_table_3_of_cocosum(site, new_page, shared):
    lead, judges = open_version(
        site, new_page, workflow="comparative", file=shared / "cocotrip/dev.json"
    )
    steps.run_systems(lead, TFIDF)
    outputs = sorted((shared / "cocotrip/outputs").glob("*.json"))
    lead.get_by_label("Files of outputs").set_input_files(outputs)
    click(lead, "Check the files")
    lead.get_by_label("System name").fill("CoCoSum", **JOB)
    lead.get_by_label("I have read the faults").check()  # the files hold the test split too
    click(lead, "Store and score")
    expect(lead.get_by_role("navigation", name="Version 1")).to_be_visible(**JOB)
    methods = ["Content overlap", "Content support", "Ratings"]
    tasks = launch(lead, examples=1, methods=methods, with_references=False)
    assert tasks == [6, 6, 6]  # two systems' three summaries
    for page in judges.values():
        for count, key in zip(tasks, "314", strict=True):
            judge(page, count, lambda page, key=key: key * page.locator("li[data-id]").count())

    assert "CoCoSum" in latex(lead)
    table = lead.locator("section.card", has_text="CoCoSum's table 3")
    cells = table.locator("tr", has_text=TFIDF).locator("td").all_inner_texts()
    assert [float(cell.split()[0]) for cell in cells] == [0, 0, 100, 100, 0, 0, 4, 4, 4]
