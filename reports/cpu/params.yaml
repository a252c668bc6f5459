# Every value that changes a result. Edit one, then run `dvc repro` or `snakemake --cores 8`: only what it
# touches runs again. Any value can be one for all presets, or {sample: ..., cpu: ..., paper: ...}.

# sample: bundled data, minutes. cpu: the real benchmarks with small models. paper: needs a GPU.
preset: cpu
# Initial weights, dropout and batch order. Change it to see how much of a difference is luck.
seed: 13
# Every trained system that a claim rests on is trained again with each of these. The tables then give the mean, and
# their intervals cover the luck of training. Give one list for all papers, or a list under the name of each.
extra_seeds: {sample: {aoa: [14]}, cpu: [14, 15], paper: [14, 15]}
# Subsets, built questions and the bootstrap. Keep it fixed, so that runs are scored on the same items.
data_seed: 1
# Bootstrap resamples behind each interval. More steady its last digit.
resamples: 1000
# Threads for each model job; null is a quarter of the machine's cores, or 4 on a cluster. Torch's low bits vary with
# it, so give a number to repeat a run on another machine. Changing it reruns nothing.
threads: null
# Processes that share each training job, with a GPU each where there are GPUs. Every step takes a batch from each, so
# more mean fewer and larger steps.
devices: 1
# Parsing, tagging, leave-one-out and the scoring of candidates each split into this many jobs, which run side by side.
# Any number gives the same results, but changing it reruns those jobs and all that follows.
shards: {sample: 1, cpu: 2, paper: 8}

# Finds SelfExplain's phrases, and tags the books that the reader's questions come from.
parser:
  # chart is small, fast and bundled. stanza downloads its English models on first use.
  backend: {sample: chart, cpu: chart, paper: stanza}
  # A retrained chart parser, or a folder of Stanza models. null is the backend's standard model.
  folder: null

selfexplain:
  # Your own tables, with the columns text and label. Name one here, and then add it to `datasets`. For example:
  # own_data: {tickets: {path: data/tickets.csv, columns: {text: body}}}
  # A tenth is held out for each of dev and test, unless those keys name files. An xlsx file may need a `sheet`.
  own_data: {}
  # sample_reviews, sst2, sst5, trec6, trec50, subj, or sst2_glue (ten times sst2's rows, as it trains on phrases
  # too). The sufficiency test and the report's examples use the first.
  datasets:
    sample: [sample_reviews]
    cpu: [sst2, sst5, trec6, trec50, subj]
    paper: [sst2_glue, sst5, trec6, trec50, subj]
  # Every classifier, the ablations too, is also trained with these, and its accuracy averaged. Unlike the
  # `extra_seeds` above, they do not repeat the explanations.
  extra_seeds: {sample: [], cpu: [], paper: [14, 15]}
  # A seeded subset of the training texts, to save time. null is all, here and in every other size.
  train_size: null
  # The layers "cost no accuracy" if they are sure to be less than this many points behind. Choose it before a run.
  accuracy_margin: 0.5
  # A Hugging Face name, name@revision, or a folder; the same goes for every backbone.
  backbone:
    sample: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    cpu: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    paper: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
  concepts:
    max_words: 5  # The authors' limit. Longer phrases make the store larger and each refresh slower.
    # A concept is the mean of its tokens. context: as the encoder reads them in their sentence. alone: as it reads
    # the phrase by itself. input: its embeddings, which refresh far faster.
    vectors: context
  model:
    max_tokens: 96  # The window. SST's longest sentence fits.
    max_phrase_words: 5  # The longest phrase that the local layer scores. Long ones explain little.
    neighbours: 5  # K, the concepts retrieved. The paper uses 5 or 10.
    alpha: 0.1  # Weight of the global layer's loss. The paper tries 0.01, 0.1, 0.5 and 1. On dev, 0.01 is no better.
    beta: 0.1  # Weight of the local layer's loss, from the same four.
    refresh_steps: {sample: 19, cpu: 217, paper: 1000}  # A refresh re-encodes every concept. Try one an epoch.
    dropout: 0.1  # Before the label layer. Raise it if dev accuracy falls as the loss does.
    layer_rate_factor: 10  # The new layers start from scratch, so they learn this many times faster.
    pooling: sentence_token  # What the label is read from. `mean` starts from a logistic regression, as `pellucid train` does.
    balanced: false  # Whether a rare label counts as much as a common one.
  # Every `training` and `fine_tuning` group has these keys.
  training:
    epochs: {sample: 2, cpu: 2, paper: 5}  # Raise it while the best dev score is the last one.
    batch_size: {sample: 16, cpu: 32, paper: 16}  # Lower it if memory runs out.
    learning_rate: {sample: 2.0e-4, cpu: 2.0e-4, paper: 2.0e-5}  # AdamW's peak. Larger models need less.
    schedule: linear  # linear falls to zero by the last step; constant stays at the peak.
    warmup: 0.1  # The share of steps spent rising to the peak. It protects pretrained weights.
    weight_decay: 0.01  # Raise it against overfitting.
    max_gradient_norm: 1.0  # Clipping. Lower it if the loss spikes.
    evaluations: {sample: 2, cpu: 6, paper: 10}  # Dev scorings, evenly spread. The best one's weights are kept.
    # true multiplies in bfloat16, on a device with instructions for it. It is faster.
    mixed_precision: {sample: false, cpu: true, paper: true}
  # More systems, each with its changes to concepts, model or training. Add your own.
  ablations:
    lil_only: {model: {alpha: 0}}
    gil_only: {model: {beta: 0}}
    k10: {model: {neighbours: 10}}
    input_concepts: {concepts: {vectors: input}}
  # Those of `datasets` that the ablations are trained on. Each is one more training run on each.
  ablated: {sample: [sample_reviews], cpu: [sst2], paper: [sst2_glue]}
  # SelfExplain and its plain encoder again, each with a `backbone` and its changes to concepts, model or training.
  # `datasets` keeps one to some of the sets, and `repeated: false` to the first seed.
  other_backbones:
    sample: {}
    cpu:
      roberta:
        backbone: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
        datasets: [sst2]
        repeated: false
        training: {learning_rate: 2.0e-5, evaluations: 4}  # The paper's rate.
    paper:
      xlnet: {backbone: xlnet/xlnet-base-cased}
  # The default ranking: a small head that is taught what deleting a phrase does to the label.
  deletion_head:
    train_size: {sample: null, cpu: 6000, paper: 20000}  # Texts to teach it on. Their features stay in memory.
    dev_size: {sample: 30, cpu: 150, paper: 500}  # Texts that choose its checkpoint. Every phrase is deleted.
    deletions: {sample: 3, cpu: 6, paper: 6}  # For each text, at an encoder pass each. More teach it better.
    model:
      hidden_size: 128  # It runs on every token, so a larger head slows `classify`.
      dropout: 0.3  # With less, or with more epochs, it fits its training texts and ranks new texts worse.
    training:
      epochs: {sample: 10, cpu: 4, paper: 4}
      batch_size: {sample: 16, cpu: 32, paper: 32}
      learning_rate: 2.0e-3
      schedule: linear
      warmup: 0.05
      weight_decay: 0.01
      max_gradient_norm: 1.0
      evaluations: 4
      mixed_precision: false
  # Fresh classifiers that are trained and tested on the evidence alone.
  sufficiency:
    enabled: true  # false saves eight trainings for each seed.
    budget: 0.2  # The share of a text's words that its phrases may hold.
    training:
      epochs: {sample: 1, cpu: 1, paper: 3}
      batch_size: {sample: 16, cpu: 32, paper: 16}
      learning_rate: {sample: 2.0e-4, cpu: 2.0e-4, paper: 2.0e-5}
      schedule: linear
      warmup: 0.1
      weight_decay: 0.01
      max_gradient_norm: 1.0
      evaluations: {sample: 1, cpu: 4, paper: 6}
      mixed_precision: {sample: false, cpu: true, paper: true}
  # Those of `datasets` on which every ranking of phrases is tested by real deletion. [] tests none.
  audited: {sample: [sample_reviews], cpu: [sst2, trec6], paper: [sst2_glue, trec6]}
  audit:
    split: test  # Use dev while you choose settings.
    size: {sample: 30, cpu: 300, paper: 300}  # Texts. Integrated gradients take about a second for each.
    budgets: [0.1, 0.2, 0.5]  # Shares of a text's words to delete or keep. The scores are averaged over them.
    verify: 5  # The strongest phrases that verified_deletion really deletes.
    gradient_steps: 50  # Of integrated gradients; Captum's default.
    gradient_blank: mask  # Or pad: what stands for each word where their path starts. mask does better on dev.
  # Your own rankings of phrases, which are audited beside the others. examples/own_systems.py has one for each paper:
  # own_systems: {occlusion: {function: "examples.own_systems:occlusion", settings: {blank: "..."}}}
  own_systems: {}

rcmd:
  own_data: {}  # As selfexplain's: with the columns a, b and score for `datasets`, or a, b and negative for `triplets`.
  # sample_triplets; nli, about 10,000 triplets from four public inference sets; or nli_full, SimCSE's 275,601.
  triplets: {sample: sample_triplets, cpu: nli, paper: nli_full}
  # sample_similarity, stsb, sick_r, or sts12 to sts16. The first one's dev pairs choose the checkpoints, and it is
  # also scored under POT's plans. The years have no dev pairs.
  datasets:
    sample: [sample_similarity]
    cpu: [stsb, sts12, sts13, sts14, sts15, sts16, sick_r]
    paper: [stsb, sts12, sts13, sts14, sts15, sts16, sick_r]
  # sample_alignments, ists_images or ists_headlines. Their training files serve as dev data; nothing learns from them.
  alignment_datasets:
    sample: [sample_alignments]
    cpu: [ists_images, ists_headlines]
    paper: [ists_images, ists_headlines]
  train_size: null  # A seeded subset of the triplets.
  backbone:
    sample: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    cpu: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    paper: google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594
  model:
    max_tokens: 128  # The window when scoring. STS sentences fit.
    head: {sample: false, cpu: false, paper: true}  # The paper's linear layer. A sentence encoder needs none.
  temperature: 0.05  # InfoNCE's, as in the paper. Half or twice as much does worse on dev.
  train_tokens: 32  # The window when training, as in the paper. Memory grows with its square.
  training:
    epochs: {sample: 2, cpu: 1, paper: 3}
    batch_size: {sample: 32, cpu: 64, paper: 128}  # Batch mates are the negatives, so larger is harder.
    learning_rate: 5.0e-5  # Three times as much gains nothing on dev.
    schedule: linear
    warmup: 0.1
    weight_decay: 0.0
    max_gradient_norm: 1.0
    evaluations: {sample: 4, cpu: 5, paper: 12}
    mixed_precision: true
  # Every system again on other encoders, each with its changes to the six keys from train_size to training.
  # `repeated: false` keeps one to the first seed.
  other_backbones:
    sample: {}
    cpu:
      bert:
        backbone: google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594
        repeated: false
        model: {head: true}
        training: {batch_size: 32, evaluations: 3}  # So that the job fits in 4 GB.
      mpnet:
        backbone: sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130
        repeated: false
    paper:
      roberta:
        backbone: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
  # Of the sinkhorn and unbalanced plans.
  transport:
    entropy: 0.1  # Less is nearer to the exact plan, and slower.
    marginal_penalty: 1.0  # With less, the unbalanced plan leaves more of a poor match's mass unmoved.
  # How the aligner pairs words or chunks. These are the library's defaults too.
  alignment:
    depths: [0.5, 1.0]  # The layers whose cosines are averaged, from 0, the embeddings, to 1, the last.
    centre: true  # Subtract the encoder's average word. Without it, each encoder needs its own thresholds.
    threshold: 0.4  # The cosine that partners must pass. Higher leaves more unmatched.
    sharing_threshold: 0.6  # The cosine at which a leftover chunk may share another's partner. null allows none.
  # Changes to `alignment` that are scored on dev data alone, to choose it by. Add your own.
  alignment_trials:
    last_layer: {depths: [1.0]}
    middle_layer: {depths: [0.5]}
    uncentred: {centre: false}
    no_threshold: {threshold: 0}
    low_threshold: {threshold: 0.3}
    high_threshold: {threshold: 0.5}
    one_to_one: {sharing_threshold: null}
  # The benchmark of memory and time.
  costs:
    batch_sizes: {sample: [16, 64], cpu: [16, 32, 64, 128], paper: [16, 32, 64, 128]}  # Against twice as many.
    tokens: 32  # In each sentence of those batches.
    hidden_size: 768  # Of their random vectors.
    lengths: {sample: [8, 32], cpu: [8, 16, 32, 64, 128], paper: [8, 16, 32, 64, 128]}  # In tokens, for inference.
    repeats: {sample: 2, cpu: 5, paper: 5}  # The fastest counts.
  # Your own pair scorers, or with `kind: aligner` your own aligners of chunks. For example:
  # own_systems: {trigrams: "examples.own_systems:character_overlap"}
  own_systems: {}

focus:
  # As selfexplain's, with the columns source and target. Held-out sources need [[marks]] on the sentences behind
  # their targets. A set takes the values under `news`, unless it has `like: dialogue`.
  own_data: {}
  # sample_dialogues; personachat or cnn_dailymail, which are small parts of their corpora; or either with _full.
  datasets:
    sample: [sample_dialogues]
    cpu: [personachat, cnn_dailymail]
    paper: [personachat_full, cnn_dailymail_full]
  split: test  # What the tables score. Use dev while you choose settings.
  # How much history follows the persona in the source. Highlights on older utterances are lost.
  utterances: {sample: 1, cpu: 3, paper: 3}
  # A training article is cut to the whole sentences within this many words. The highlighted ones are about as short.
  article_words: {sample: 300, cpu: 300, paper: 700}
  highlight_mixed_precision: true  # For the training highlights, not the scores.
  # From here to `news`, the values are dialogue's. Sizes count sources: a turn, or an article with all its targets.
  train_size: {sample: 120, cpu: 3200, paper: null}  # To fine-tune on, of 15,117 turns or the full 65,719.
  highlight_size: {sample: 64, cpu: 1400, paper: null}  # Of those, the ones that train the vectors.
  dev_contexts: {sample: 8, cpu: 100, paper: null}  # Two rows each, of 504. They choose the checkpoints.
  test_contexts: {sample: 24, cpu: 400, paper: null}  # Two rows each, of 1,447. More narrow the intervals.
  attribution_contexts: {sample: 8, cpu: 200, paper: null}  # Of those, the ones that all four methods attribute.
  generation_contexts: {sample: 4, cpu: 150, paper: null}  # And those that every system writes an output for.
  backbone:
    sample: google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
    cpu: google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
    paper: facebook/blenderbot-400M-distill
  model:
    max_source_tokens: 128  # The source's window, which is all that Blenderbot has. The end is cut.
    max_target_tokens: 48  # The longest response that is scored or generated.
    prompt: ""  # Put before every source. It is never ablated or highlighted.
    beams: {sample: 1, cpu: 1, paper: null}  # 1 is greedy search, and null the model's own number.
  fine_tuning:
    epochs: {sample: 1, cpu: 1, paper: 3}
    batch_size: {sample: 8, cpu: 16, paper: 16}
    learning_rate: {sample: 5.0e-4, cpu: 5.0e-4, paper: 1.0e-5}  # T5 takes far more than Blenderbot.
    schedule: linear
    warmup: 0.1
    weight_decay: 0.0
    max_gradient_norm: 1.0
    evaluations: {sample: 2, cpu: 3, paper: 9}
    mixed_precision: true
  # A source's top sentences by leave-one-out become its highlights. The first two values are the authors'.
  highlights:
    share: 0.25  # Of the source's sentences, rounded, and at least one.
    max_sentences: 4  # The limit for long sources.
    min_nats: {sample: 1, cpu: 1, paper: null}  # What any but the best must score. On dev, 1 beats both null and 2.
    per_target_sentence: false  # Whether max_sentences is for each sentence of the target.
  training:
    epochs: {sample: 2, cpu: 1, paper: 3}
    batch_size: {sample: 8, cpu: 8, paper: 16}
    learning_rate: {sample: 1.0e-2, cpu: 3.0e-3, paper: 3.0e-3}  # Past a hundred steps, 1.0e-2 is too noisy.
    schedule: linear
    warmup: 0.0
    weight_decay: 0.0  # Keep it at zero: it would pull the scales away from 1.
    max_gradient_norm: 1.0
    evaluations: {sample: 2, cpu: 4, paper: 9}
    mixed_precision: true
  # Keyword control: a copy of the generator is fine-tuned further, on the rows that the vectors get.
  keyword_training:
    epochs: {sample: 1, cpu: 1, paper: 3}
    batch_size: {sample: 8, cpu: 16, paper: 16}
    learning_rate: {sample: 3.0e-4, cpu: 3.0e-4, paper: 1.0e-5}
    schedule: linear
    warmup: 0.1
    weight_decay: 0.0
    max_gradient_norm: 1.0
    evaluations: {sample: 1, cpu: 3, paper: 9}
    mixed_precision: true
  # What news has differently, of the keys from train_size to keyword_training.
  news:
    train_size: {sample: 400, cpu: 400, paper: null}  # Of about 1,900 articles, or the full 287,113.
    highlight_size: {sample: 120, cpu: 120, paper: null}
    dev_contexts: {sample: 24, cpu: 24, paper: null}  # Of cnn_dailymail's 122 articles. It has 69 to test.
    test_contexts: null
    attribution_contexts: null
    generation_contexts: null
    backbone:
      sample: google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
      cpu: google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab
      paper: facebook/bart-base@aadd2ab0ae0c8268c7c9693540e9904811f36177
    model:
      max_source_tokens: {sample: 512, cpu: 512, paper: 1024}
      max_target_tokens: {sample: 48, cpu: 48, paper: 128}  # The full set's targets are whole summaries.
      prompt: {sample: "summarize:", cpu: "summarize:", paper: ""}
    # As many as the target has sentences, as in the paper.
    highlights: {max_sentences: 1, per_target_sentence: {sample: false, cpu: false, paper: true}}
    fine_tuning: {batch_size: {sample: 4, cpu: 4, paper: 16}}
    training: {batch_size: {sample: 4, cpu: 4, paper: 16}}
    keyword_training: {batch_size: {sample: 4, cpu: 4, paper: 16}}
  keywords: 3  # For keyword control, the rarest words of each highlight.
  # Added to the highlights' cross-attention logits. The one with the best dev perplexity is kept.
  attention_offsets: {sample: [1, 3], cpu: [0.25, 0.5, 1, 2, 3], paper: [0.1, 0.25, 0.5, 1, 1.5, 2, 3, 4]}
  bertscore:
    backbone:
      sample: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      cpu: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
      paper: FacebookAI/roberta-large@722cf37b1afa9454edce342e7895e588b6ff1d59
    layer: {sample: 6, cpu: 10, paper: 17}  # For RoBERTa, the package's own choices.
  # Adherence against fluency.
  dial:
    strengths: {sample: [0, 1, 2], cpu: [0, 0.5, 1, 1.5, 2, 3], paper: [0, 0.5, 1, 1.5, 2, 3]}
    contexts: {sample: 3, cpu: 56, paper: null}  # Each is generated for at every strength, by two methods.
    backbone: distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa  # The language model that judges fluency.
  memory_mb: {sample: 256, cpu: 256, paper: 8000}  # For a batch of attribution, scoring or generation.
  # Pellucid's addition: attribution and steering for a chat model.
  chat:
    datasets: {sample: [sample_questions], cpu: [xquad, hotpotqa], paper: [xquad, hotpotqa]}  # [] skips it.
    backbone:
      sample: HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
      cpu: HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
      paper: HuggingFaceTB/SmolLM2-360M-Instruct@a10cc1512eabd3dde888204e902eca88bddb4951
    answer_tokens: {sample: 12, cpu: 32, paper: 64}  # The longest answer that it writes.
    attribution_size: {sample: 2, cpu: 16, paper: 250}  # Questions. On HotpotQA, the rivals take four minutes each.
    steering_size: {sample: 2, cpu: 60, paper: 250}  # Cases of each test of steering.
    train_size: {sample: 4, cpu: 100, paper: 400}  # Sources of about 160 words, with two highlights each.
    dev_size: {sample: 1, cpu: 8, paper: 32}  # They choose the checkpoint.
    training:
      epochs: 1
      batch_size: 1  # In sources.
      learning_rate: 5.0e-3
      schedule: linear
      warmup: 0.1
      weight_decay: 0.0
      max_gradient_norm: 1.0
      evaluations: {sample: 1, cpu: 2, paper: 4}
      mixed_precision: false
    attention_offset: 2  # For the baseline whose offset is fixed.
    strengths: {sample: [], cpu: [0.5, 2, 3], paper: [0.5, 2, 3]}  # Besides 1.
  own_systems: {}  # Your own attributions, such as {rare_words: "examples.own_systems:rare_words"}.

aoa:
  own_data: {}  # As selfexplain's, but a path is a folder of books in .txt files, and whole books are held out.
  # Questions are built from the books of sample_stories or cbt_rebuilt. cbt and cnn are the published questions.
  datasets: {sample: [sample_stories], cpu: [cbt_rebuilt], paper: [cbt, cnn]}
  # What is blanked: common_nouns, named_entities, or both. cnn has only entities.
  word_types: {sample: [common_nouns], cpu: [common_nouns, named_entities], paper: [common_nouns, named_entities]}
  split: test  # The tables score this and dev. Use dev while you choose settings.
  questions:
    context_sentences: 20  # CBT's. Training time grows with it.
    candidates: 10  # CBT's, the answer included. More make the task harder.
  # In the training books, this many sentences in a row share one context, and give a question for every word that
  # can be blanked. More is faster. null is CBT's recipe, which dev and test always follow.
  shared_context: {sample: 1, cpu: 4, paper: null}
  joint_training: {sample: true, cpu: true, paper: false}  # One reader for all word types, or one for each.
  train_size: null  # A seeded subset of each type's questions.
  dev_size: {sample: null, cpu: 2000, paper: null}  # CBT's size. These choose the checkpoint and tune MIRA.
  test_size: {sample: null, cpu: 2500, paper: null}  # CBT's size.
  extra_seeds: {sample: [101], cpu: [101], paper: [101, 102, 103]}  # The ensemble's other readers, apart from `seed`'s.
  model:
    embedding_size: {sample: 32, cpu: 128, paper: 384}  # On a CPU, more questions beat a larger reader.
    hidden_size: {sample: 32, cpu: 96, paper: 256}  # Of each GRU direction. It decides the training time.
    dropout: 0.1  # On the embeddings, as in the paper.
    embedding_l2: {sample: 0.0, cpu: 0.0, paper: 1.0e-4}  # It guards against overfitting over many epochs.
    min_count: {sample: 2, cpu: 3, paper: 2}  # Rarer words are unknown. Above 1, the reader learns to use them.
    unknown_slots: 100  # Half are for words with a capital. A question with more such words than that reuses them.
    hidden_names: {sample: 0.5, cpu: 0.5, paper: 0.0}  # The share of names that a training batch reads as unknown.
    query_weights: attention  # Or average, which leaves β out. One more reader is always trained that way.
  training:
    epochs: {sample: 4, cpu: 2, paper: 5}
    batch_size: {sample: 16, cpu: 16, paper: 32}  # Documents, each with all its questions.
    learning_rate: {sample: 5.0e-3, cpu: 5.0e-3, paper: 1.0e-3}
    schedule: {sample: linear, cpu: linear, paper: constant}
    warmup: 0.0
    weight_decay: 0.0
    max_gradient_norm: 5.0
    evaluations: {sample: 4, cpu: 4, paper: 10}
    mixed_precision: {sample: false, cpu: true, paper: true}
  language_models:
    order: {sample: 5, cpu: 8, paper: 8}  # The paper's is 8. A plain install of kenlm reads up to 6.
    estimator: auto  # lmplz, builtin, or auto, which says so when lmplz is missing. Both give the same model.
  word_classes:
    classes: {sample: 50, cpu: 1000, paper: 1000}  # The paper's is 1,000. Keep it far below the vocabulary.
    passes: 10  # Of exchange clustering, at most. Later passes move few words.
  n_best: 5  # Candidates that are re-ranked, as in the paper.
  mira:
    epochs: 30  # Passes over the dev lists. The best one's averaged weights are kept.
    max_step: 0.01  # MIRA's C. Lower is steadier, and needs more epochs.
  # One more feature, which the paper's own systems do not use.
  pretrained:
    backbone:
      sample: distilbert/distilbert-base-uncased@12040accade4e8a0f71eabdb258fecc2e7e948be
      cpu: FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b
      paper: FacebookAI/roberta-large@722cf37b1afa9454edce342e7895e588b6ff1d59
    max_tokens: {sample: 48, cpu: 256, paper: 512}  # The query, and as much of the document's end as fits.
    mixed_precision: {sample: false, cpu: true, paper: false}  # As in training, but this one changes test scores.
  timed_documents: {sample: 10, cpu: 200, paper: 200}  # Whose local models are compared with lmplz's.
  own_systems: {}  # Your own cloze scorers, such as {neighbours: "examples.own_systems:same_neighbours"}.

# Only for the optional chart_parser target. These values made the weights that ship.
chart_parser:
  backbone: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41  # BERT-like. It stays frozen.
  model:
    layers: [2, 4]  # The encoder stops at the highest, so low layers parse faster.
    hidden_size: 128  # The weights' size grows with its square.
    dropout: 0.2  # The treebanks are small, so it overfits without.
  training:
    epochs: 12
    batch_size: 32
    learning_rate: 3.0e-3
    schedule: linear
    warmup: 0.05
    weight_decay: 0.01
    max_gradient_norm: 5.0
    evaluations: 6
    mixed_precision: false
