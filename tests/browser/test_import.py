from playwright.sync_api import expect

from annotation.models import Document


def test_a_lead_corrects_the_columns_and_imports(lead, page_for, run_jobs, tmp_path):
    (tmp_path / "a.csv").write_text("wo,titel,text\nInn,Gut,Ruhig.\nInn,,\n")
    page = page_for(lead, viewport={"width": 400, "height": 800})
    page.goto("/projects/hotels/import/")
    page.get_by_label("Files").set_input_files(tmp_path / "a.csv")
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("status")).to_contain_text("Choose the column for the entity")

    entity = page.get_by_label("Entity", exact=True)
    entity.focus()
    entity.select_option(label="wo")
    expect(page.get_by_role("status")).to_contain_text("1 review of 1 entity")
    expect(entity).to_be_focused()
    page.get_by_label("Text, column 2").select_option(label="titel")
    expect(page.get_by_role("listitem")).to_contain_text("Ruhig. Gut")
    assert page.evaluate("document.documentElement.scrollWidth") == 400

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="Importing")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("cell", name="a.csv, line 3")).to_be_visible()
    assert Document.objects.get().text == "Ruhig.\n\nGut"
