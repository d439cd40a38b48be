"""Give the desks of stored work the time of their newest submit."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Max


def date_desks(apps: Apps, schema_editor: Any) -> None:
    Desk, Response = apps.get_model("annotation", "Desk"), apps.get_model("annotation", "Response")
    places = Response.objects.values_list("assignment__member", "assignment__stage")
    for member, stage, newest in list(places.annotate(Max("created_at"))):
        Desk.objects.filter(member=member, stage=stage, last_at=None).update(last_at=newest)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_count_stored_work")]
    operations = [migrations.RunPython(date_desks, migrations.RunPython.noop)]
