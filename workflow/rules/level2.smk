rule evaluate:
    """One model, or a batch of quick ones, on all the splits."""
    input:
        rules.gold.output.dataset,
        rules.collect.output,
        rules.gold.output.gold,
        scores_with_priors(split_names(CONFIG.splits, plain=CONFIG.protocol == "paper")),
    output:
        work("accuracy/{batch}.json"),
    log:
        result("logs/evaluate_{batch}.log"),
    benchmark:
        result("benchmarks/evaluate_{batch}.tsv")
    conda:
        environment("workflow")
    threads: level2_threads
    resources:
        mem_mb=memory(700, 3),
        runtime=runtime(per_input_gb=120),
    params:
        job=job("evaluate"),
        names=lambda wildcards: ",".join(BATCHES[wildcards.batch]),
        optional=",".join(CONFIG.models_left_out("settled")),
        splits=CONFIG.splits,
        protocol=CONFIG.protocol,
        seed=CONFIG.seed,
    shell:
        "{params.job} {params.names} {input:q} --out {output:q} --protocol {params.protocol}"
        " --optional={params.optional} --splits {params.splits} --seed {params.seed} --threads {threads} 2>&1 | tee {log:q}"


rule metrics:
    """Tabulate accuracy, and test each model's gain."""
    input:
        accuracy_files(),
    output:
        metrics=report(result("metrics.tsv"), caption="../report/metrics.rst", category="Tables"),
        significance=report(result("significance.tsv"), caption="../report/significance.rst", category="Tables"),
    log:
        result("logs/metrics.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(500),
        runtime=runtime(per_input_gb=120),
    params:
        job=job("metrics"),
    shell:
        "{params.job} {input:q} --out {output.metrics:q} --significance {output.significance:q} 2>&1 | tee {log:q}"


rule fit:
    """The final model, on all labelled regulators, calibrated out of fold."""
    input:
        rules.gold.output.dataset,
        rules.collect.output,
        rules.gold.output.gold,
        scores_with_priors(fold_names()),
    output:
        network=work("network.npz"),
        model=result("model.npz"),
    log:
        result("logs/fit.log"),
    benchmark:
        result("benchmarks/fit.tsv")
    priority: 2  # the longest chain of jobs hangs on it
    conda:
        environment("workflow")
    threads: level2_threads
    resources:
        mem_mb=memory(700, 3),
        runtime=runtime(per_input_gb=120),
    params:
        job=job("fit"),
        model=CONFIG.network_model,
        saved=lambda wildcards: f"--saved={CONFIG.saved_model or ''}",
        stamps=stamps_of(saved_model),
        seed=CONFIG.seed,
    shell:
        "{params.job} {params.model} {input:q} --out {output.network:q} --model-out {output.model:q}"
        " {params.saved:q} --seed {params.seed} --threads {threads} 2>&1 | tee {log:q}"


rule new_targets:
    """Hide a fifth of the known edges, and look for them."""
    input:
        rules.gold.output.dataset,
        rules.collect.output,
        rules.gold.output.gold,
    output:
        accuracy=work("hidden_edges.json"),
        table=report(result("metrics_new_targets.tsv"), caption="../report/new_targets.rst", category="Tables"),
    log:
        result("logs/new_targets.log"),
    benchmark:
        result("benchmarks/new_targets.tsv")
    conda:
        environment("workflow")
    threads: level2_threads
    resources:
        mem_mb=memory(700, 3),
        runtime=runtime(per_input_gb=120),
    params:
        job=job("new_targets"),
        seed=CONFIG.seed,
    shell:
        "{params.job} {input:q} --out {output.accuracy:q} --table {output.table:q} --seed {params.seed}"
        " --threads {threads} 2>&1 | tee {log:q}"


rule stability:
    """All of level 1 again on half of the samples, ranked by the fitted model."""
    input:
        rules.gold.output.dataset,
        rules.gold.output.gold,
        rules.fit.output.network,
        rules.fit.output.model,
    output:
        work("reruns/{number}.npz"),
    log:
        result("logs/stability_{number}.log"),
    conda:
        environment("workflow")
    threads: MOST_THREADS
    resources:
        mem_mb=memory(1500, 40),
        runtime=runtime(per_input_gb=3000),
    params:
        job=job("stability"),
        name=dataset_name,
        config=rerun_config,
    shell:
        "{params.job} {wildcards.number} {params.name} {params.config:q} {input:q} --out {output:q}"
        " --threads {threads} 2>&1 | tee {log:q}"
