"""From Amazon's questions to CoQASum's files and LexRank: a real server, worker and browser."""

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import NAMES, begin, submit, tab

PRODUCTS, SEEDS = 3, 3
SUMMARY = "A summary that the writer typed."


def rewrite_everything(page, name, *, is_careless):
    begin(page, "rewriting")
    for number in range(1, PRODUCTS * SEEDS + 1):
        question = page.locator(".exchange dd").first.inner_text()
        text = f"Yes, I wonder: {question}?" if is_careless else f"The product suits {name}."
        page.get_by_label("Your rewrite").fill(text)
        if is_careless:
            expect(page.locator("[data-check=question]")).to_have_class("is-failed")
        submit(page, "Enter", number)
    steps.leave(page)


def polish_everything(page):
    page.reload()
    begin(page, "summary writing")
    for number in range(1, PRODUCTS + 1):
        expect(page.locator("[data-piece]")).to_have_count(SEEDS)
        page.get_by_label("Your summary").fill(SUMMARY)
        expect(page.locator("[data-changes] ins").first).to_be_visible()
        submit(page, "Control+Enter", number)
    steps.leave(page)


def match_everything(page, key):
    page.reload()
    begin(page, "question matching")
    done = 0
    while rows := page.locator("li[data-id]").count():
        page.keyboard.type(key * rows)
        submit(page, "Enter", done := done + 1)
    expect(page.get_by_role("heading", name="All done")).to_be_visible()


def test_from_amazon_questions_to_coqasum_files_and_lexrank(site, new_page, shared):
    lead = new_page()
    lead.goto(site.link)
    steps.import_into_new_project(
        lead, workflow="qa", file=shared / "amazon_qa/QA_Video_Games.json.gz"
    )
    expect(lead.locator(".figures dd").first).to_have_text("1,183")
    tab(lead, "Products")
    lead.get_by_label("Seeds per product").fill(str(SEEDS))
    lead.get_by_label("Minimum seeds").fill(str(SEEDS))
    lead.get_by_label("Products, at most").fill(str(PRODUCTS))
    steps.click(lead, "Choose seeds")
    assert steps.start_annotation(lead) == PRODUCTS * SEEDS

    annotators = steps.invite_annotators(lead, new_page)
    lead.reload()
    steps.click(lead, "Make a writer: ann")
    for name, page in annotators.items():
        rewrite_everything(page, name, is_careless=name == "cat")
    polish_everything(annotators["ann"])
    for name, page in annotators.items():
        match_everything(page, "2" if name == "cat" else "1")

    steps.freeze(lead)
    files = steps.download_json(lead, "CoQASum files")
    products = [
        p for split in ("train", "val", "test") for p in files[f"qa_summary_filtered_{split}.json"]
    ]
    assert [product["summary"] for product in products] == [[SUMMARY]] * PRODUCTS
    pairs = [pair for product in products for pair in product["qa_pair"]]
    assert {pair["origin"] for pair in pairs} == {"seed", "same_question", "similar_question"}
    seeds = [pair["annotation"] for pair in pairs if "annotation" in pair]
    assert [len(rewrites) for rewrites in seeds] == [len(NAMES)] * PRODUCTS * SEEDS
    assert all(r["edit"].startswith("The product") for rs in seeds for r in rs if r["is_selected"])

    steps.run_systems(lead, "LexRank (TF-IDF)")
    lead.get_by_role("link", name="Read side by side").click()
    expect(lead.locator("main")).to_contain_text(SUMMARY)
    output = lead.locator(".comparison section", has_text="LexRank").locator(".summary").first
    assert output.text_content().split()[1] in lead.locator("#sources").text_content()
