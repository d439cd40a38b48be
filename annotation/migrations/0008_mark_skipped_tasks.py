from django.db import migrations


def mark(apps, schema_editor):
    skips = apps.get_model("annotation", "Assignment").objects.filter(state="skipped")
    tasks = apps.get_model("annotation", "Task").objects
    tasks.filter(pk__in=skips.values("task")).update(was_skipped=True)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_review_log")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
