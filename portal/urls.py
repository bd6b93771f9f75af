from django.urls import include, path, re_path

from portal.views import account, album, entry, erase, memory, preferences, records, relationship

app_name = "portal"

in_an_album = [
    path("", album.memories, {"kind": "event"}, name="moments"),
    path("facts", album.memories, {"kind": "fact"}, name="facts"),
    path("add", memory.add, name="add"),
    path("memories/<uuid:uid>", memory.show, name="memory"),
    path("memories/<uuid:uid>/correct", memory.correct, name="correct"),
    path("memories/<uuid:uid>/star", memory.mark, {"name": "starred"}, name="star"),
    path("memories/<uuid:uid>/lock", memory.mark, {"name": "locked"}, name="lock"),
    path("memories/<uuid:uid>/revive", memory.revive, name="revive"),
    path("suggestions/<uuid:uid>/accept", memory.accept, name="accept"),
    path("suggestions/<uuid:uid>/dismiss", memory.dismiss, name="dismiss"),
    path("together", relationship.together, name="together"),
    path("conflicts/<int:conflict>/dismiss", relationship.dismiss_conflict, name="dismiss-conflict"),
    *(path(f"records/{name}", records.records, {"section": name}, name=name) for name in records.SECTIONS),
    path("settings", preferences.show, name="preferences"),
    path("settings/depth", preferences.set_depth, name="depth"),
    path("settings/pause", preferences.pause, name="pause"),
    path("settings/block", preferences.block, name="block"),
    path("settings/matches", preferences.look_again, name="matches"),
    path("settings/unblock", preferences.unblock, name="unblock"),
    path("erase", erase.some, name="erase"),
    path("clear", erase.album, name="clear"),
]

urlpatterns = [
    path("", album.shelf, name="shelf"),
    path("enter/<str:secret>", entry.enter, name="enter"),
    path("sign-out", entry.sign_out, name="sign-out"),
    path("goodbye", entry.goodbye, name="goodbye"),
    path("language", entry.switch_language, name="language"),
    path("your-data", account.show, name="account"),
    path("export.json", account.export_json, name="export-json"),
    path("export.html", account.export_page, name="export-page"),
    path("clear", erase.everything, name="clear-all"),
    path("albums/<uuid:bond>/", include(in_an_album)),
    re_path("", entry.nowhere, name="nowhere"),
]
