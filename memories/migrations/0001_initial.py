import django.contrib.postgres.fields
import django.core.serializers.json
import django.db.models.deletion
import pgvector.django.halfvec
import timezone_field.fields
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('characters', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Bond',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('familiarity', models.PositiveSmallIntegerField(default=0)),
                ('trust', models.PositiveSmallIntegerField(default=0)),
                ('affinity', models.PositiveSmallIntegerField(default=0)),
                ('depth', models.CharField(choices=[('major', 'Major'), ('normal', 'Normal'), ('deep', 'Deep')], default='normal', max_length=8)),
                ('paused', models.BooleanField(default=False)),
                ('blocked_topics', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=100), blank=True, default=list, size=None)),
                ('hushed_at', models.DateTimeField(null=True)),
                ('hushed_until', models.DateTimeField(null=True)),
                ('hushed_question', models.BooleanField(default=False)),
                ('conversations', models.PositiveIntegerField(default=0)),
                ('revision', models.BigIntegerField(default=0)),
                ('reshaped', models.BigIntegerField(default=0)),
                ('changed_at', models.DateTimeField(null=True)),
                ('scored_revision', models.PositiveIntegerField(default=0)),
                ('consolidated_at', models.DateTimeField(null=True)),
                ('consolidated_revision', models.BigIntegerField(default=0)),
                ('lease', models.UUIDField(null=True)),
                ('leased_until', models.DateTimeField(null=True)),
                ('character', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='bonds', to='characters.character', verbose_name='character')),
            ],
            options={
                'verbose_name': 'bond',
                'verbose_name_plural': 'bonds',
                'permissions': [('read_memories', "Can read players' memories")],
            },
        ),
        migrations.CreateModel(
            name='Heartbeat',
            fields=[
                ('source', models.CharField(max_length=16, primary_key=True, serialize=False)),
                ('at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='OutlookMark',
            fields=[
                ('character', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='characters.character')),
                ('digest', models.CharField(max_length=64)),
                ('since_revision', models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='Tombstone',
            fields=[
                ('digest', models.UUIDField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name='AccessRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('username', models.CharField(max_length=150, verbose_name='who')),
                ('bond_number', models.BigIntegerField(verbose_name='bond')),
                ('memories', models.PositiveIntegerField(verbose_name='memories shown')),
                ('at', models.DateTimeField(auto_now_add=True, verbose_name='when')),
                ('game', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='characters.game', verbose_name='game')),
            ],
            options={
                'verbose_name': 'access record',
                'verbose_name_plural': 'access log',
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Exchange',
            fields=[
                ('bond', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='exchange', serialize=False, to='memories.bond')),
                ('line_id', models.CharField(max_length=128)),
                ('reply_id', models.CharField(max_length=128)),
                ('at', models.DateTimeField()),
                ('attempt', models.UUIDField(null=True)),
                ('line', models.BigIntegerField()),
                ('earlier_line', models.BigIntegerField()),
                ('heard', models.BigIntegerField()),
                ('prefill', models.BigIntegerField(default=0)),
                ('reply', models.BigIntegerField(default=0)),
                ('lines', models.PositiveIntegerField()),
                ('follows', models.BooleanField(default=False)),
                ('undo', models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('reshaped', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Memory',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('kind', models.CharField(choices=[('event', 'Event'), ('fact', 'Fact')], max_length=5)),
                ('text', models.TextField()),
                ('language', models.CharField(choices=[('zh', '中文'), ('en', 'English')], max_length=2)),
                ('about', models.CharField(max_length=128)),
                ('speaker', models.CharField(choices=[('player', 'Player'), ('character', 'Character'), ('narrator', 'Narrator')], max_length=9)),
                ('status', models.CharField(choices=[('active', 'Active'), ('faded', 'Faded'), ('outdated', 'Outdated'), ('suggested', 'Suggested')], default='active', max_length=9)),
                ('origin', models.CharField(choices=[('inferred', 'Inferred'), ('player', 'Player'), ('game', 'Game')], default='inferred', max_length=8)),
                ('form', models.CharField(choices=[('single', 'Single'), ('merged', 'Merged'), ('promoted', 'Promoted')], default='single', max_length=8)),
                ('locked', models.BooleanField(default=False)),
                ('starred', models.BooleanField(default=False)),
                ('act', models.CharField(max_length=8)),
                ('deed', models.CharField(blank=True, max_length=8)),
                ('feeling', models.CharField(blank=True, max_length=8)),
                ('topics', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=10), default=list, size=None)),
                ('emotion', models.CharField(max_length=12)),
                ('slot', models.CharField(blank=True, max_length=12)),
                ('value', models.TextField(blank=True)),
                ('tentative', models.BooleanField(default=False)),
                ('importance', models.PositiveSmallIntegerField()),
                ('factors', models.JSONField(default=dict)),
                ('importance_fixed', models.BooleanField(default=False)),
                ('concluded', models.BooleanField(default=False)),
                ('occurred_on', models.DateField(null=True)),
                ('day', models.IntegerField(null=True)),
                ('place', models.CharField(blank=True, max_length=128)),
                ('people', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=128), default=list, size=None)),
                ('said_at', models.DateTimeField()),
                ('touched_on', models.DateField()),
                ('returns', models.PositiveSmallIntegerField(default=0)),
                ('mentioned_at', models.DateTimeField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('revision', models.BigIntegerField(default=0)),
                ('bond', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='memories', to='memories.bond')),
                ('challenges', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='suggestions', to='memories.memory')),
                ('replaced_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='replaces', to='memories.memory')),
            ],
            options={
                'verbose_name_plural': 'memories',
            },
        ),
        migrations.CreateModel(
            name='Excerpt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('vector', pgvector.django.halfvec.HalfVectorField(editable=False, null=True)),
                ('embedder', models.TextField(default='', editable=False)),
                ('start', models.PositiveIntegerField(default=0)),
                ('end', models.PositiveIntegerField(default=0)),
                ('text', models.TextField()),
                ('said_at', models.DateTimeField()),
                ('telling', models.TextField()),
                ('occurred_on', models.DateField(null=True)),
                ('day', models.IntegerField(null=True)),
                ('is_detail', models.BooleanField(default=False)),
                ('is_personal', models.BooleanField(default=False)),
                ('is_dated', models.BooleanField(default=False)),
                ('terms', models.BinaryField(default=b'')),
                ('revision', models.BigIntegerField(default=0)),
                ('bond', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='excerpts', to='memories.bond')),
                ('memory', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='excerpts', to='memories.memory')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='PlayDay',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('date', models.DateField()),
                ('bond', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='play_days', to='memories.bond')),
            ],
        ),
        migrations.CreateModel(
            name='Player',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('external_id', models.CharField(max_length=128)),
                ('name', models.CharField(blank=True, max_length=128)),
                ('language', models.CharField(blank=True, choices=[('zh', '中文'), ('en', 'English')], max_length=2)),
                ('timezone', timezone_field.fields.TimeZoneField(blank=True, null=True)),
                ('is_sandbox', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='players', to='characters.game', verbose_name='game')),
            ],
            options={
                'verbose_name': 'player',
                'verbose_name_plural': 'players',
            },
        ),
        migrations.AddField(
            model_name='bond',
            name='player',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bonds', to='memories.player'),
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cause', models.CharField(choices=[('quiet', 'Finished conversations'), ('redesign', 'Changed character'), ('retention', 'Retention'), ('by_hand', 'Run now'), ('retry', 'Retry')], max_length=9, verbose_name='cause')),
                ('dry_run', models.BooleanField(default=False, verbose_name='dry run')),
                ('started_at', models.DateTimeField(auto_now_add=True, db_index=True, verbose_name='started')),
                ('moved_at', models.DateTimeField(auto_now_add=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('total', models.PositiveIntegerField(verbose_name='bonds')),
                ('done', models.PositiveIntegerField(default=0)),
                ('failed', models.PositiveIntegerField(default=0, verbose_name='failed')),
                ('counts', models.JSONField(default=dict)),
                ('game', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='characters.game', verbose_name='game')),
                ('started_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name': 'run',
                'verbose_name_plural': 'runs',
            },
        ),
        migrations.CreateModel(
            name='RunItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('error', models.CharField(blank=True, max_length=200)),
                ('bond', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='memories.bond')),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='memories.run')),
            ],
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('date', models.DateField()),
                ('measure', models.CharField(choices=[('written', 'Written'), ('merged', 'Merged'), ('promoted', 'Promoted'), ('faded', 'Faded'), ('forgotten', 'Forgotten'), ('llm_calls', 'Llm Calls'), ('llm_tokens', 'Llm Tokens'), ('llm_failures', 'Llm Failures'), ('llm_fallbacks', 'Llm Fallbacks')], max_length=16)),
                ('count', models.BigIntegerField()),
                ('game', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.game')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task_id', models.CharField(max_length=128)),
                ('description', models.TextField()),
                ('state', models.CharField(choices=[('active', 'Active'), ('paused', 'Paused'), ('done', 'Done'), ('cancelled', 'Cancelled')], default='active', max_length=9)),
                ('nodes', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None)),
                ('public', models.BooleanField(default=False)),
                ('used_at', models.DateTimeField()),
                ('bond', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='memories.bond')),
            ],
        ),
        migrations.CreateModel(
            name='Triple',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('vector', pgvector.django.halfvec.HalfVectorField(editable=False, null=True)),
                ('embedder', models.TextField(default='', editable=False)),
                ('subject', models.TextField()),
                ('relation', models.TextField()),
                ('object', models.TextField()),
                ('public', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('bond', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='triples', to='memories.bond')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Turn',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('vector', pgvector.django.halfvec.HalfVectorField(editable=False, null=True)),
                ('embedder', models.TextField(default='', editable=False)),
                ('external_id', models.CharField(max_length=128)),
                ('speaker', models.CharField(choices=[('player', 'Player'), ('character', 'Character'), ('narrator', 'Narrator')], max_length=9)),
                ('text', models.TextField(blank=True)),
                ('digest', models.BigIntegerField()),
                ('at', models.DateTimeField()),
                ('session', models.CharField(blank=True, max_length=128)),
                ('conversation', models.PositiveIntegerField()),
                ('day', models.IntegerField(null=True)),
                ('place', models.CharField(blank=True, max_length=128)),
                ('public', models.BooleanField(default=False)),
                ('from_client', models.BooleanField(default=False)),
                ('follows_gap', models.BooleanField(default=False)),
                ('arrived_at', models.DateTimeField(auto_now_add=True)),
                ('state', models.CharField(choices=[('unread', 'Unread'), ('read', 'Read'), ('set_aside', 'Set Aside')], default='unread', max_length=9)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('failure', models.CharField(blank=True, max_length=100)),
                ('terms', models.BinaryField(default=b'')),
                ('revision', models.BigIntegerField(default=0)),
                ('bond', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='turns', to='memories.bond')),
            ],
        ),
        migrations.CreateModel(
            name='RelationshipChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cause', models.CharField(max_length=8)),
                ('at', models.DateTimeField()),
                ('date', models.DateField()),
                ('familiarity', models.SmallIntegerField(null=True)),
                ('trust', models.SmallIntegerField(null=True)),
                ('affinity', models.SmallIntegerField(null=True)),
                ('is_milestone', models.BooleanField(default=False)),
                ('is_conflict', models.BooleanField(default=False)),
                ('bond', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='memories.bond')),
                ('excerpt', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='changes', to='memories.excerpt')),
                ('resolved_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='resolves', to='memories.relationshipchange')),
                ('turn', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='changes', to='memories.turn')),
            ],
        ),
        migrations.CreateModel(
            name='Mention',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('speaker', models.CharField(choices=[('player', 'Player'), ('character', 'Character'), ('narrator', 'Narrator')], max_length=9)),
                ('at', models.DateTimeField()),
                ('memory', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='mentions', to='memories.memory')),
                ('turn', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='mentions', to='memories.turn')),
            ],
        ),
        migrations.AddField(
            model_name='excerpt',
            name='question',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='answers', to='memories.turn'),
        ),
        migrations.AddField(
            model_name='excerpt',
            name='turn',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='excerpts', to='memories.turn'),
        ),
        migrations.CreateModel(
            name='SetAsideTurn',
            fields=[
            ],
            options={
                'verbose_name': 'set-aside turn',
                'verbose_name_plural': 'set-aside turns',
                'proxy': True,
                'default_permissions': (),
                'indexes': [],
                'constraints': [],
            },
            bases=('memories.turn',),
        ),
        migrations.AddIndex(
            model_name='memory',
            index=models.Index(fields=['bond', 'revision'], name='memories_by_revision'),
        ),
        migrations.AddIndex(
            model_name='memory',
            index=models.Index(fields=['bond', 'kind', 'said_at'], name='memories_by_kind'),
        ),
        migrations.AddConstraint(
            model_name='memory',
            constraint=models.CheckConstraint(condition=models.Q(('importance__range', (1, 10))), name='importance_in_range'),
        ),
        migrations.AddConstraint(
            model_name='playday',
            constraint=models.UniqueConstraint(fields=('bond', 'date'), name='one_play_day_a_date'),
        ),
        migrations.AddConstraint(
            model_name='player',
            constraint=models.UniqueConstraint(fields=('game', 'external_id'), name='one_player_an_id'),
        ),
        migrations.AddIndex(
            model_name='bond',
            index=models.Index(condition=models.Q(('changed_at__isnull', False)), fields=['changed_at'], name='changed_bonds'),
        ),
        migrations.AddIndex(
            model_name='bond',
            index=models.Index(fields=['character', 'scored_revision'], name='bonds_by_scoring'),
        ),
        migrations.AddConstraint(
            model_name='bond',
            constraint=models.UniqueConstraint(fields=('character', 'player'), name='one_bond_a_pair'),
        ),
        migrations.AddIndex(
            model_name='runitem',
            index=models.Index(fields=['run', 'id'], name='items_in_order'),
        ),
        migrations.AddConstraint(
            model_name='tally',
            constraint=models.UniqueConstraint(fields=('game', 'date', 'measure'), name='one_tally_a_day'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(fields=('bond', 'task_id'), name='one_task_an_id'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'active')), fields=('bond',), name='one_active_task'),
        ),
        migrations.AddIndex(
            model_name='turn',
            index=models.Index(fields=['bond', 'at', 'id'], name='turns_in_order'),
        ),
        migrations.AddIndex(
            model_name='turn',
            index=models.Index(fields=['bond', 'revision'], name='turns_by_revision'),
        ),
        migrations.AddIndex(
            model_name='turn',
            index=models.Index(condition=models.Q(('state', 'read'), _negated=True), fields=['state', 'bond', 'id'], name='waiting_turns'),
        ),
        migrations.AddIndex(
            model_name='turn',
            index=models.Index(condition=models.Q(('text', ''), _negated=True), fields=['arrived_at'], name='raw_turns'),
        ),
        migrations.AddConstraint(
            model_name='turn',
            constraint=models.UniqueConstraint(fields=('bond', 'external_id'), name='one_turn_an_id'),
        ),
        migrations.AddIndex(
            model_name='relationshipchange',
            index=models.Index(fields=['bond', 'date'], name='changes_by_day'),
        ),
        migrations.AddIndex(
            model_name='relationshipchange',
            index=models.Index(condition=models.Q(('is_milestone', True), ('is_conflict', True), _connector='OR'), fields=['bond', 'at'], name='landmarks'),
        ),
        migrations.AddIndex(
            model_name='excerpt',
            index=models.Index(fields=['bond', 'revision'], name='excerpts_by_revision'),
        ),
    ]
