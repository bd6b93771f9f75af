"""Chatting through the official client, without a socket."""

import httpx2
import openai
from django.test import Client


class Body(httpx2.SyncByteStream):
    def __init__(self, response):
        self.response = response

    def __iter__(self):
        yield from self.response.streaming_content if self.response.streaming else [self.response.content]

    def close(self):
        # Closing the iterator, as a web server does when the client leaves, and not the test's own connection.
        for close in self.response._resource_closers:
            close()


def through_django(request):
    headers = {"Authorization": request.headers["Authorization"]}
    response = Client().generic(request.method, request.url.path, request.read(), "application/json", headers=headers)
    return httpx2.Response(response.status_code, headers=response.items(), stream=Body(response))


def openai_client(key, path=""):
    transport = httpx2.MockTransport(through_django)
    return openai.OpenAI(
        base_url=f"http://testserver/api/v1{path}",
        api_key=key,
        max_retries=0,
        http_client=httpx2.Client(transport=transport),
    )


class Chat:
    """One bond, through the official client."""

    def __init__(self, play, model):
        self.play, self.model = play, model
        self.client = openai_client(play.api.key, play.path)

    def create(self, *messages, extra=None, **options):
        """A bare string is the player's line."""
        sent = [user(message) if isinstance(message, str) else message for message in messages]
        return self.client.chat.completions.create(model="any", messages=sent, extra_body=extra, **options)

    def send(self, *messages, reply="Mm.", stream=False, **options):
        """Returns the text that the client gets."""
        self.model.script(*reply if isinstance(reply, list) else [reply])
        answer = self.create(*messages, stream=stream, **options)
        if stream:
            return "".join(chunk.choices[0].delta.content or "" for chunk in answer if chunk.choices)
        return answer.choices[0].message.content

    def stored(self):
        bond = self.play.bond
        return list(bond.turns.exclude(text="").order_by("at", "id").values_list("text", flat=True)) if bond.pk else []

    def last_sent(self):
        return self.model.requests[-1]["messages"]


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def system(content):
    return {"role": "system", "content": content}


def triple(subject, relation, value):
    return {"subject": subject, "relation": relation, "object": value}


def commit(*triples):
    return "memory_commit", {"triplets": [triple(*each) for each in triples]}


def notes(play):
    bond = play.bond
    return sorted(bond.triples.values_list("subject", "relation", "object")) if bond.pk else []


def states(play):
    return dict(play.bond.tasks.values_list("task_id", "state"))
