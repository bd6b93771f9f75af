import characters.models.palace
import characters.models.text
import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import pgvector.django.halfvec
import simple_history.models
import timezone_field.fields
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Game',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=128, unique=True, verbose_name='name')),
                ('timezone', timezone_field.fields.TimeZoneField(default='UTC', verbose_name='time zone')),
                ('retention_days', models.PositiveSmallIntegerField(default=30, validators=[django.core.validators.MinValueValidator(1)], verbose_name='days that raw turns are kept')),
                ('forgetting_pace', models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(0.1), django.core.validators.MaxValueValidator(10)], verbose_name='forgetting pace')),
                ('blocked_topics', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=100), blank=True, default=list, size=None, verbose_name='topics never stored')),
                ('backup_days', models.PositiveSmallIntegerField(default=30, verbose_name='days that backups are kept')),
                ('help_text', models.TextField(blank=True, verbose_name='where players find help')),
                ('help_url', models.URLField(blank=True, verbose_name='help page')),
                ('created_at', models.DateTimeField(auto_now_add=True, verbose_name='created')),
                ('members', models.ManyToManyField(blank=True, related_name='games', to=settings.AUTH_USER_MODEL, verbose_name='team')),
            ],
            options={
                'verbose_name': 'game',
                'verbose_name_plural': 'games',
            },
        ),
        migrations.CreateModel(
            name='Character',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('external_id', models.CharField(max_length=128, validators=[characters.models.text.storable, characters.models.text.addressable], verbose_name='id in the game')),
                ('name', models.CharField(max_length=128, validators=[characters.models.text.storable], verbose_name='name')),
                ('language', models.CharField(choices=[('zh', '中文'), ('en', 'English')], default='zh', max_length=2, verbose_name='language')),
                ('description', models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(50000), characters.models.text.storable], verbose_name='description')),
                ('style', models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(50000), characters.models.text.storable], verbose_name='speaking style')),
                ('goals', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=200, validators=[characters.models.text.storable]), blank=True, default=list, size=50, verbose_name='goals')),
                ('concerns', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=200, validators=[characters.models.text.storable]), blank=True, default=list, size=50, verbose_name='concerns')),
                ('profile', models.CharField(choices=[('companion', 'Companion: leans on importance'), ('casual', 'Casual: leans on recency')], default='companion', max_length=16, verbose_name='recall profile')),
                ('relevance_weight', models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(5)], verbose_name='relevance ×')),
                ('importance_weight', models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(5)], verbose_name='importance ×')),
                ('recency_weight', models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(5)], verbose_name='recency ×')),
                ('secret_threshold', models.PositiveSmallIntegerField(default=60, validators=[django.core.validators.MaxValueValidator(100)], verbose_name='affinity needed for secrets')),
                ('revision', models.PositiveIntegerField(default=0, editable=False)),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='characters', to='characters.game', verbose_name='game')),
            ],
            options={
                'verbose_name': 'character',
                'verbose_name_plural': 'characters',
            },
        ),
        migrations.CreateModel(
            name='ApiKey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(blank=True, max_length=100, verbose_name='label')),
                ('prefix', models.CharField(editable=False, max_length=16, verbose_name='starts with')),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True, verbose_name='created')),
                ('revoked_at', models.DateTimeField(editable=False, null=True, verbose_name='revoked')),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='keys', to='characters.game', verbose_name='game')),
            ],
            options={
                'verbose_name': 'API key',
                'verbose_name_plural': 'API keys',
            },
        ),
        migrations.CreateModel(
            name='HistoricalCharacter',
            fields=[
                ('id', models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name='ID')),
                ('external_id', models.CharField(max_length=128, validators=[characters.models.text.storable, characters.models.text.addressable], verbose_name='id in the game')),
                ('name', models.CharField(max_length=128, validators=[characters.models.text.storable], verbose_name='name')),
                ('language', models.CharField(choices=[('zh', '中文'), ('en', 'English')], default='zh', max_length=2, verbose_name='language')),
                ('description', models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(50000), characters.models.text.storable], verbose_name='description')),
                ('style', models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(50000), characters.models.text.storable], verbose_name='speaking style')),
                ('goals', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=200, validators=[characters.models.text.storable]), blank=True, default=list, size=50, verbose_name='goals')),
                ('concerns', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=200, validators=[characters.models.text.storable]), blank=True, default=list, size=50, verbose_name='concerns')),
                ('profile', models.CharField(choices=[('companion', 'Companion: leans on importance'), ('casual', 'Casual: leans on recency')], default='companion', max_length=16, verbose_name='recall profile')),
                ('relevance_weight', models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(5)], verbose_name='relevance ×')),
                ('importance_weight', models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(5)], verbose_name='importance ×')),
                ('recency_weight', models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(5)], verbose_name='recency ×')),
                ('secret_threshold', models.PositiveSmallIntegerField(default=60, validators=[django.core.validators.MaxValueValidator(100)], verbose_name='affinity needed for secrets')),
                ('history_id', models.AutoField(primary_key=True, serialize=False)),
                ('history_date', models.DateTimeField(db_index=True)),
                ('history_change_reason', models.CharField(max_length=100, null=True)),
                ('history_type', models.CharField(choices=[('+', 'Created'), ('~', 'Changed'), ('-', 'Deleted')], max_length=1)),
                ('game', models.ForeignKey(blank=True, db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='characters.game', verbose_name='game')),
                ('history_user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'historical character',
                'verbose_name_plural': 'historical characters',
                'ordering': ('-history_date', '-history_id'),
                'get_latest_by': ('history_date', 'history_id'),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name='HistoricalPalaceEntry',
            fields=[
                ('id', models.BigIntegerField(auto_created=True, blank=True, db_index=True, verbose_name='ID')),
                ('key', models.CharField(db_index=True, default=characters.models.palace.new_key, editable=False, max_length=14)),
                ('tier', models.CharField(choices=[('core', 'Core identity'), ('experience', 'Experience'), ('fragment', 'Fragment')], max_length=16, verbose_name='tier')),
                ('content', models.TextField(validators=[django.core.validators.MaxLengthValidator(20000), characters.models.text.storable], verbose_name='content')),
                ('emotion', models.CharField(blank=True, max_length=100, validators=[characters.models.text.storable], verbose_name='emotion')),
                ('triggers', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=200, validators=[characters.models.text.storable]), blank=True, default=list, size=200, verbose_name='triggers')),
                ('weight', models.PositiveSmallIntegerField(default=5, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10)], verbose_name='weight')),
                ('manifestation', models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(2000), characters.models.text.storable], verbose_name='manifestation')),
                ('is_secret', models.BooleanField(default=False, verbose_name='secret')),
                ('secret_threshold', models.PositiveSmallIntegerField(blank=True, null=True, validators=[django.core.validators.MaxValueValidator(100)], verbose_name='affinity needed')),
                ('needs_rewrite', models.BooleanField(default=False, verbose_name='needs rewriting')),
                ('history_id', models.AutoField(primary_key=True, serialize=False)),
                ('history_date', models.DateTimeField(db_index=True)),
                ('history_change_reason', models.CharField(max_length=100, null=True)),
                ('history_type', models.CharField(choices=[('+', 'Created'), ('~', 'Changed'), ('-', 'Deleted')], max_length=1)),
                ('character', models.ForeignKey(blank=True, db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='characters.character', verbose_name='character')),
                ('history_user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'historical palace entry',
                'verbose_name_plural': 'historical palace entries',
                'ordering': ('-history_date', '-history_id'),
                'get_latest_by': ('history_date', 'history_id'),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name='PalaceEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('vector', pgvector.django.halfvec.HalfVectorField(editable=False, null=True)),
                ('embedder', models.TextField(default='', editable=False)),
                ('key', models.CharField(db_index=True, default=characters.models.palace.new_key, editable=False, max_length=14)),
                ('tier', models.CharField(choices=[('core', 'Core identity'), ('experience', 'Experience'), ('fragment', 'Fragment')], max_length=16, verbose_name='tier')),
                ('content', models.TextField(validators=[django.core.validators.MaxLengthValidator(20000), characters.models.text.storable], verbose_name='content')),
                ('emotion', models.CharField(blank=True, max_length=100, validators=[characters.models.text.storable], verbose_name='emotion')),
                ('triggers', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=200, validators=[characters.models.text.storable]), blank=True, default=list, size=200, verbose_name='triggers')),
                ('weight', models.PositiveSmallIntegerField(default=5, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10)], verbose_name='weight')),
                ('manifestation', models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(2000), characters.models.text.storable], verbose_name='manifestation')),
                ('is_secret', models.BooleanField(default=False, verbose_name='secret')),
                ('secret_threshold', models.PositiveSmallIntegerField(blank=True, null=True, validators=[django.core.validators.MaxValueValidator(100)], verbose_name='affinity needed')),
                ('needs_rewrite', models.BooleanField(default=False, verbose_name='needs rewriting')),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='changed')),
                ('character', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='palace', to='characters.character', verbose_name='character')),
            ],
            options={
                'verbose_name': 'palace entry',
                'verbose_name_plural': 'palace entries',
            },
        ),
        migrations.AddConstraint(
            model_name='character',
            constraint=models.UniqueConstraint(fields=('game', 'external_id'), name='one_character_an_id'),
        ),
        migrations.AddConstraint(
            model_name='palaceentry',
            constraint=models.UniqueConstraint(fields=('character', 'key'), name='one_entry_a_key'),
        ),
        migrations.AddConstraint(
            model_name='palaceentry',
            constraint=models.CheckConstraint(condition=models.Q(('weight__range', (1, 10))), name='weight_in_range'),
        ),
    ]
