"""mem0 with no LLM, for benchmarks/recall.py to run with a Python that has it: mem0 is no dependency of Jide.

Arguments: a scratch database's URL, an embedding model and a scratch folder. Each line of input is a conversation,
and is answered with one line of results.
"""

import json
import os
import sys
import time
from itertools import count

url, model, folder = sys.argv[1:]
# mem0 reads these as it is imported.
os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder, "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}

from mem0 import Memory  # noqa: E402

for number, line in zip(count(), sys.stdin):
    chat = json.loads(line)
    # A table of its own, searched exactly, so that nothing costs mem0 any recall.
    store = {"connection_string": url, "collection_name": f"chat{number}", "embedding_model_dims": 384, "hnsw": False}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": model}},
            "vector_store": {"provider": "pgvector", "config": store},
            "llm": {"provider": "openai", "config": {"api_key": "never called", "openai_base_url": "none:"}},
            "history_db_path": f"{folder}/history{number}.db",
        }
    )
    asking = {"filters": {"user_id": "player"}, "top_k": 10, "threshold": 0.0}
    memory.search("warming up", **asking)

    began = time.perf_counter()
    for turn in chat["turns"]:
        text = f"{chat[turn['speaker']]}: {turn['text']}" if turn["speaker"] in chat else turn["text"]
        memory.add(text, user_id="player", metadata={"turn": turn["id"]}, infer=False)
    reading = time.perf_counter() - began

    cited, times = [], []
    for question in chat["questions"]:
        began = time.perf_counter()
        hits = memory.search(question["text"], **asking)["results"]
        times.append((time.perf_counter() - began) * 1000)
        cited.append([hit["metadata"]["turn"] for hit in hits])
    print(json.dumps({"reading": reading, "cited": cited, "times": times}), flush=True)
