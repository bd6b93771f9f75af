from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memories", "0001_initial")]

    operations = [
        migrations.AddField(model_name="bond", name="holds_next_until", field=models.DateTimeField(null=True)),
        migrations.AddField(model_name="bond", name="uses_tasks", field=models.BooleanField(default=False)),
        migrations.RunSQL(
            "update memories_bond set uses_tasks = true where id in (select bond_id from memories_task)",
            migrations.RunSQL.noop,
        ),
    ]
