from django.db import Error, connection
from django.http import HttpRequest, HttpResponse


def healthz(request: HttpRequest) -> HttpResponse:
    """A web process only listens once it is warm, so all that is left to ask about is the database."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("select 1")
    except Error:
        return HttpResponse("The database is unavailable.", status=503, content_type="text/plain")
    return HttpResponse("ok", content_type="text/plain")
