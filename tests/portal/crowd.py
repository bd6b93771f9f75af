"""A large bond, made quickly."""

from django.db import connection

from memories.models import Memory


def crowd(play, count):
    """Say one line, and copy its turn, memory and excerpt until there are this many more of each."""
    seed = play.say("I polished the brass lamp this morning.")
    (memory,) = play.bond.memories.filter(excerpts__turn__external_id=seed).distinct()
    excerpt = memory.excerpts.latest("id")
    added = count - (memory.excerpts.count() == 1)
    first = 1_000_000 + Memory.objects.count()
    earlier = "now() - n %% 400 * interval '1 day'"
    copies = {
        excerpt.turn: {"external_id": "n::text", "at": earlier, "conversation": "n"},
        memory: {
            "uid": "gen_random_uuid()",
            "kind": "case when n %% 5 = 0 then 'fact' else 'event' end",
            "status": "case when n %% 3 = 0 then 'faded' else 'active' end",
            "said_at": earlier,
            "occurred_on": earlier,
        },
        excerpt: {"memory_id": "n", "turn_id": "n", "said_at": earlier},
    }
    with connection.cursor() as cursor:
        for row, changes in copies.items():
            table, columns = row._meta.db_table, [field.column for field in row._meta.concrete_fields]
            values = [({"id": "n"} | changes).get(column, f'"{column}"') for column in columns]
            cursor.execute(
                f"""insert into {table} ("{'", "'.join(columns)}") select {", ".join(values)}
                    from {table}, generate_series(%s::int, %s::int) n where id = %s""",
                [first, first + added - 1, row.pk],
            )
