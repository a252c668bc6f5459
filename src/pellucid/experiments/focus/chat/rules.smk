"""A chat model: attribution of its own answers, and steering by an offset or by self-taught vectors."""

CHAT = f"{FO.folder}/chat/{{dataset}}"
CHAT_MODEL = FO.settings("chat.backbone", "chat.answer_tokens")


rule focus_chat_data:
    """Turn a corpus into questions on passages."""
    input:
        files=lambda w: raw(w.dataset),
    output:
        questions=splits(f"{CHAT}/questions"),
    params:
        step=plan.step(lambda w: FO.params.DATASETS[w.dataset].step, reads="{dataset}"),
    priority: 2
    shell:
        STEP


rule focus_chat_cases:
    """Make one task's cases from the held-out questions."""
    input:
        questions=f"{CHAT}/questions/{FO.params.split}.jsonl",
    output:
        cases=f"{CHAT}/{{task}}/cases.jsonl",
    wildcard_constraints:
        task=r"chat_\w+",
    params:
        step=plan.step(
            "focus.chat.cases",
            lambda w: FO.settings(f"chat.{'attribution' if w.task == 'chat_attribution' else 'steering'}_size", "data_seed"),
        ),
    priority: 2
    shell:
        STEP


rule focus_chat_train:
    """Teach focus vectors from the model's own writing."""
    input:
        train=f"{CHAT}/questions/train.jsonl",
        dev=f"{CHAT}/questions/dev.jsonl",
    output:
        vectors=f"{CHAT}/seed_{{seed}}/vectors.safetensors",
    params:
        step=plan.step(
            "focus.chat.train",
            CHAT_MODEL | FO.settings("chat.train_size", "chat.dev_size", "chat.training", "data_seed", "devices"),
            kind="training",
        ),
    shell:
        STEP


rule focus_chat_attribute:
    """Attribute the model's own answers by every method. It is the longest job, so it starts early."""
    input:
        cases=f"{CHAT}/chat_attribution/cases.jsonl",
    output:
        predictions=f"{CHAT}/attribution.jsonl",
    params:
        step=plan.step("focus.chat.attribute", CHAT_MODEL | FO.settings("data_seed"), kind="model"),
    priority: 1
    shell:
        STEP


rule focus_chat_steer:
    """Write one task's outputs, with one seed's vectors or by the ways that need no training."""
    input:
        cases=rules.focus_chat_cases.output.cases,
        vectors=lambda w: [f"{FO.folder}/chat/{w.dataset}{w.repeat}/vectors.safetensors"] if w.repeat else [],
    output:
        predictions=f"{CHAT}/{{task}}{{repeat}}/outputs.jsonl",
    wildcard_constraints:
        task=r"chat_\w+",
    params:
        step=plan.step(
            "focus.chat.steer",
            CHAT_MODEL | FO.settings("chat.attention_offset", "chat.strengths"),
            kind="model",
            judge=FO.params.dial.backbone,
        ),
    shell:
        STEP
