import json
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from characters.editing import ENTRY_FIELDS
from characters.models import Character, Game, PalaceEntry


class TagsInput(forms.Widget):
    """Typed as chips: see `characters/admin.js`."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        own = {**self.attrs, "name": name, "value": json.dumps(value or []), "input-id": (attrs or {}).get("id")}
        return format_html("<jide-tags{}></jide-tags>", flatatt({**own, "remove-label": _("Remove")}))

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [tag for tag in data.getlist(name) if tag.strip()]

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False


class TagsField(forms.Field):
    def __init__(self, *, label: Any, placeholder: Any, split: bool = True) -> None:
        """With `split`, a comma ends a tag as Enter does. Without, tags are phrases."""
        super().__init__(label=label, required=False, widget=TagsInput({"placeholder": placeholder, "split": split}))


class CharacterForm(forms.ModelForm):
    goals = TagsField(label=_("Goals"), placeholder=_("Type one, then Enter"), split=False)
    concerns = TagsField(label=_("Concerns"), placeholder=_("Type one, then Enter"), split=False)

    class Meta:
        model = Character
        fields = ["goals", "concerns"]
        help_texts = {
            "external_id": _("What the game calls her in the API."),
            "description": _("In every prompt, so keep secrets out of it."),
            "secret_threshold": _("0-100. In a public scene she tells no secret at all."),
        }


class EntryForm(forms.ModelForm):
    triggers = TagsField(label=_("Triggers"), placeholder=_("Type a word, then Enter or a comma"))
    tier = forms.ChoiceField(label=_("Tier"), required=False, choices=[("", _("By weight")), *PalaceEntry.Tier.choices])

    class Meta:
        model = PalaceEntry
        fields = ENTRY_FIELDS
        widgets = {
            "content": forms.Textarea({"rows": 3, "placeholder": _("In her own voice: I…"), "autofocus": True}),
            "manifestation": forms.Textarea({"rows": 1, "placeholder": _("How it shows in her face, hands or voice")}),
            "weight": forms.NumberInput({"max": 10}),
        }


class Toolbar(forms.Form):
    """Its controls show no labels, so a screen reader gets the first choice or the placeholder instead."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            attrs = field.widget.attrs
            attrs["aria-label"] = attrs.get("placeholder") or field.choices[0][1]  # type: ignore[attr-defined]


class FilterForm(Toolbar):
    SHOWN = {"secret": {"is_secret": True}, "open": {"is_secret": False}, "flagged": {"needs_rewrite": True}}
    ORDERS = {"": ("-weight", "pk"), "changed": ("-updated_at", "-pk"), "added": ("pk",)}

    q = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": _("Search her palace")}),
    )
    tier = forms.ChoiceField(required=False, choices=[("", _("All tiers")), *PalaceEntry.Tier.choices])
    show = forms.ChoiceField(
        required=False,
        choices=[
            ("", _("Secret or not")),
            ("secret", _("Secrets")),
            ("open", _("Open entries")),
            ("flagged", _("Needs rewriting")),
        ],
    )
    order = forms.ChoiceField(
        required=False,
        choices=[("", _("Heaviest first")), ("changed", _("Last changed first")), ("added", _("As added"))],
    )

    def entries(self, character: Character) -> Any:
        self.is_valid()
        chosen = self.cleaned_data
        entries = character.palace.defer("vector").mentioning(chosen.get("q", ""))
        if chosen.get("tier"):
            entries = entries.filter(tier=chosen["tier"])
        return entries.filter(**self.SHOWN.get(chosen.get("show", ""), {})).order_by(
            *self.ORDERS[chosen.get("order", "")]
        )


class BulkForm(Toolbar):
    """Whatever is left empty stays as it is."""

    set_tier = forms.ChoiceField(required=False, choices=[("", _("Tier…")), *PalaceEntry.Tier.choices])
    set_weight = forms.TypedChoiceField(
        required=False, coerce=int, choices=[("", _("Weight…")), *((n, n) for n in range(10, 0, -1))]
    )
    set_is_secret = forms.TypedChoiceField(
        required=False,
        coerce=lambda word: word == "yes",
        choices=[("", _("Secrecy…")), ("yes", _("Secret")), ("no", _("Not secret"))],
    )
    set_emotion = forms.CharField(
        required=False, max_length=100, widget=forms.TextInput({"placeholder": _("Emotion…")})
    )

    def changes(self) -> dict[str, Any]:
        return {name.removeprefix("set_"): value for name, value in self.cleaned_data.items() if value != ""}


class ImportForm(forms.Form):
    game = forms.ModelChoiceField(Game.objects.none(), label=_("Game"), empty_label=None)
    external_id = forms.CharField(
        label=_("Character id"),
        required=False,
        max_length=128,
        widget=forms.TextInput({"placeholder": _("As the file says")}),
    )
    file = forms.FileField(label=_("File"))
    replace = forms.BooleanField(label=_("Remove entries that the file lacks"), required=False)
    # What the preview was made from. The import goes ahead only while that still holds.
    previewed = forms.CharField(required=False)

    def __init__(self, *args: Any, games: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["game"].queryset = games  # type: ignore[attr-defined]
