"""Work that is already stored has no recorded time, which pay by the hour must know."""

from django.db import migrations
from django.db.models import F


def mark(apps, schema_editor):
    apps.get_model("annotation", "Desk").objects.filter(seconds=0).update(untimed=F("done"))


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_pay")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
