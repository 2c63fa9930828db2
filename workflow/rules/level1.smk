rule infer:
    """One method on one data set."""
    input:
        rules.dataset.output,
    output:
        work("scores/{method}.npz"),
    log:
        result("logs/infer_{method}.log"),
    benchmark:
        result("benchmarks/infer_{method}.tsv")
    conda:
        lambda wildcards: environment(wildcards.method)
    threads: method_threads
    resources:
        mem_mb=memory(1000, 8),
    params:
        step=STEP,
        parameters=method_parameters,
        seed=CONFIG.seed,
        code=method_code,
    shell:
        "{params.step} infer {wildcards.method} {params.parameters:q} {input:q} --out {output:q}"
        " --seed {params.seed} --threads {threads} 2>&1 | tee {log:q}"


rule infer_with_priors:
    """The same with a prior: the edges of one split's training regulators or, for the final network, of all."""
    input:
        dataset=rules.dataset.output,
        gold=rules.gold.output,
    output:
        work("priors/{method}.{split}.npz"),
    log:
        result("logs/infer_{method}.{split}.log"),
    benchmark:
        result("benchmarks/infer_{method}.{split}.tsv")
    conda:
        lambda wildcards: environment(wildcards.method)
    threads: method_threads
    resources:
        mem_mb=memory(1000, 8),
    params:
        step=STEP,
        parameters=method_parameters,
        seed=CONFIG.seed,
        code=method_code,
    shell:
        "{params.step} infer {wildcards.method} {params.parameters:q} {input.dataset:q} --out {output:q}"
        " --gold {input.gold:q} --split {wildcards.split} --seed {params.seed} --threads {threads} 2>&1 | tee {log:q}"


rule collect:
    """Gather the methods' confidence matrices, and rank each."""
    input:
        dataset=rules.dataset.output,
        scores=[score_file(method) for method in sorted(CONFIG.methods)],
    output:
        work("evidence.npz"),
    log:
        result("logs/collect.log"),
    conda:
        environment("workflow")
    threads: workflow.cores
    resources:
        mem_mb=memory(500, 6),
    params:
        step=STEP,
        code=source_digest("stacking/*.py"),
    shell:
        "{params.step} collect {input:q} --out {output:q} --threads {threads} 2>&1 | tee {log:q}"
