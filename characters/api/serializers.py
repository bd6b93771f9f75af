from typing import Any

from rest_framework import serializers

from characters.editing import CHARACTER_FIELDS, ENTRY_FIELDS
from characters.files import EXPORTS
from characters.files.values import is_question_record, question_and_answer_advice
from characters.models import Character, PalaceEntry


class CharacterSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="external_id", read_only=True)

    class Meta:
        model = Character
        fields = ["id", *CHARACTER_FIELDS]


class EntrySerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="key", read_only=True)

    class Meta:
        model = PalaceEntry
        fields = ["id", *ENTRY_FIELDS]
        extra_kwargs = {"tier": {"required": False, "help_text": "Left out of a new entry, it follows the weight."}}

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and is_question_record(data):
            raise serializers.ValidationError({"content": [question_and_answer_advice()]})
        return super().to_internal_value(data)


class EntryQuery(serializers.Serializer):
    tier = serializers.ChoiceField(PalaceEntry.Tier.values, required=False)
    q = serializers.CharField(required=False, allow_blank=True, max_length=200)


class ImportQuery(serializers.Serializer):
    dry_run = serializers.BooleanField(default=False)
    replace = serializers.BooleanField(default=False, help_text="Remove the entries that the file lacks.")


class ImportResult(serializers.Serializer):
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    removed = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())


class ExportQuery(serializers.Serializer):
    format = serializers.ChoiceField(list(EXPORTS), default="json")
