"""A site with something on each of its pages, and a visit to them all by each kind of person."""

import io
import json
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from annotation import projects
from annotation.accounts import invites, links
from annotation.aspects import labels
from annotation.authorship import scans
from annotation.comparative import pairs
from annotation.corpus import uploads
from annotation.corpus.importing import import_files
from annotation.crowd import platforms
from annotation.dashboard import payouts
from annotation.dashboard.forms import RateForm
from annotation.models import Assignment, CrowdLink, Document, Project, Response, Role
from annotation.qa import preparing
from annotation.quality import guidelines, rules
from annotation.review import people, voters
from benchmark import runs
from benchmark.compare import asking
from benchmark.compare.questions import Form
from benchmark.studies import results
from benchmark.studies.design import Method
from benchmark.uploads import waiting
from modeling.progress import silent
from sumbench.demo import ensure_demo, hotels, products
from tests.browser.crawling import Crawl
from tests.fixtures.crowd import Browser
from tests.fixtures.studies import judge_all, launch_study

SLUGS = ["demo", "demo-qa"]
TABLE = b"hotel,text\nInn,Quiet rooms.\nInn,\n"


def _none_similar(questions, progress):
    return [[[] for _ in asked] for asked in questions]


class Tour:
    def __init__(self, client_for, run_jobs):
        self.crawl, self.client_for, self.run_jobs = Crawl(), client_for, run_jobs
        self.owner = links.owner()
        ensure_demo(self.owner)
        self.hotels, self.shop = (Project.objects.get(slug=slug) for slug in SLUGS)
        self.lead, self.client = self.hotels.members.get(user=self.owner), client_for(self.owner)
        self.annotator = self.join("annotator", Role.ANNOTATOR)
        self.judge = self.join("judge", Role.ANNOTATOR)
        self.researcher = self.join("researcher", Role.RESEARCHER)
        self.unlinked = []  # addresses that no page links to

    def join(self, name, role):
        user = User.objects.create_user(name)
        projects.add_member(self.shop, user=user, role=role)
        return projects.add_member(self.hotels, user=user, role=role)

    def take(self, dataset: Path) -> Crawl:
        self.upload_files()
        self.run_systems()
        self.run_a_study()
        self.invite_a_crowd()
        self.run_a_campaign()
        self.leave_work_waiting()
        self.crawl.follow_links(self.client, "/", *self.unlinked)
        for member in (self.judge, self.researcher):
            self.crawl.follow_links(self.client_for(member), "/")
        self.come_as_a_visitor()
        self.read_an_audit(dataset)
        return self.crawl

    def upload_files(self):
        uploads.start(uploads.receive(self.hotels, [SimpleUploadedFile("done.csv", TABLE)]))
        self.run_jobs()
        uploads.receive(self.hotels, [SimpleUploadedFile("waiting.csv", TABLE)])
        rows = b"sentence,aspect\nKind staff.,staff\n,staff\n"
        labels.upload(self.hotels, "labels.csv", io.BytesIO(rows))

    def run_systems(self):
        for project in (self.hotels, self.shop):
            version, lead = project.versions.get(), project.members.get(user=self.owner)
            run = runs.create(version, system="counter", settings={"tunes": project == self.hotels})
            runs.execute(run)
            rows = [{"id": entry.key, "pred": "Fine."} for entry in version.entries.all()[1:]]
            file = SimpleUploadedFile("outputs.json", json.dumps(rows).encode())
            if version.of_products:
                waiting.receive(lead, [file], version=version, split="")
            self.compare(lead, "lexrank-tfidf")
        self.run_jobs()

    def compare(self, lead, system):
        keys = lead.project.entities.order_by("pk").values_list("key", flat=True)
        form = Form(
            lead.project, {"system": system, "a": keys[0], "b": keys[1], "product": keys[0]}
        )
        asking.ask(lead, form.question())
        self.unlinked.append(form.address)

    def run_a_study(self):
        version = self.hotels.versions.get()
        new = reverse("study_new", args=["demo", 1])
        design = {"methods": Method.values, "examples": 1, "judges": 2}
        fields = {"name": "Next", "per_screen": 4, "seed": 0, "criteria": "Clarity: Is it clear?"}
        systems = [run.pk for run in version.runs.all()]
        self.crawl.open(self.client, new, design | fields | {"systems": systems})
        study = launch_study(version, list(version.runs.all()), criteria={"Clarity": ""}, **design)
        judge_all(study, [self.judge])
        results.refresh(study)
        self.run_jobs()

    def invite_a_crowd(self):
        def link(platform, **changes):
            fields = {"token": platform, "name": platform, "places": 5, "tasks_each": 2}
            texts = {"consent": "We **record** your answers.", "completion_code": "ALLDONE1"}
            given = fields | texts | {"id_parameter": "id", "screen_out_code": "SCREENED2"}
            stage = self.hotels.stages.get(task_type=Method.RATINGS)
            return CrowdLink.objects.create(platform=platform, stage=stage, **given | changes)

        prolific, mturk, plain = map(link, platforms.PLATFORMS)
        worker, stranger = Browser().enter(prolific, "W1"), Browser()
        second = link("prolific", token="second")
        self.crawl.follow_links(worker, worker.url)
        home = worker.url
        self.crawl.note(worker, worker.open(second, "W1", "B2"))
        self.unlinked.append(reverse("crowd_link", args=["demo", prolific.pk]))
        self.crawl.note(stranger, stranger.open(prolific, "W1"))
        self.crawl.note(stranger, stranger.open(mturk, "not an id"))
        for url in (home, *(f"/crowd/join/{t}/" for t in (mturk.token, plain.token, "none"))):
            self.crawl.open(stranger, url)

    def run_a_campaign(self):
        labelling = self.hotels.stages.get(key="label")
        guidelines.revise(labelling, f"{labelling.guidelines}\n\nTake your time.", self.lead)
        for stage in (labelling, self.hotels.stages.get(task_type=Method.SUPPORT)):
            rules.turn_on_recommended(stage, self.lead)
        voters.queue_fit(labelling, self.lead)
        self.hotels.members.filter(user__username="model 1").update(is_model=False)
        Response.objects.filter(assignment__stage__key="write").update(pasted=0.9)
        Assignment.objects.filter(stage__key="write").update(pasted=0.9)
        for stage in (*scans.stages(self.hotels), *scans.stages(self.shop)):
            scans.request(stage)
        self.run_jobs()
        RateForm({"amount": "0.25", "basis": "task"}).save(self.lead, labelling)
        payouts.draw_up(self.lead)
        people.stop(self.hotels.members.get(user__username="model 3"), self.lead)

    def leave_work_waiting(self):
        """Items that are not started, jobs that no worker takes, and an empty project."""
        first, *_, last = self.hotels.entities.exclude(key="Inn").order_by("pk")
        pairs.add(self.hotels, first, last, hotels.RULES)
        copied = Document.objects.filter(entity=self.shop.entities.first())
        rows = [{"asin": "spare", "question": d.question, "answer": d.text} for d in copied]
        file = json.dumps([*rows, rows[0] | {"asin": "bare"}]).encode()
        uploads.run(uploads.receive(self.shop, [SimpleUploadedFile("more.json", file)]).pk, silent)
        preparing.prepare(self.shop, products.RULES, find_similar=_none_similar)
        runs.start(runs.create(self.shop.versions.get(), system="counter", settings={"steps": 2}))
        self.compare(self.lead, "lexrank-bert")
        projects.create(name="Empty", slug="empty", workflow="comparative", lead=self.owner)

    def read_an_audit(self, dataset):
        """The samples have too few examples for its scores."""
        project = projects.create(name="Real", slug="real", workflow="comparative", lead=self.owner)
        import_files(project, [dataset])
        self.crawl.open(self.client, project.versions.get().get_absolute_url())

    def come_as_a_visitor(self):
        visitor = Client(enforce_csrf_checks=True)
        invite = invites.issue(self.lead, role=Role.ANNOTATOR, places=1, days=1)
        for url in ("/sign-in/", "/sign-in/spent/", invite, "/nowhere/", "/healthz"):
            self.crawl.open(visitor, url)
        self.crawl.open(visitor, "/sign-in/", {})
        self.crawl.open(Client(), "/sign-in/", {"username": "nobody", "password": "wrong"})
        self.crawl.open(self.client_for(self.annotator), reverse("people", args=["demo"]))
