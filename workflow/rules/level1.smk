rule infer:
    """One method on one data set: whole, one shard of its targets, or with one split's prior."""
    input:
        dataset=rules.dataset.output,
        gold=lambda wildcards: rules.gold.output if "prior" in wildcards.part else [],
        files=method_files,
    output:
        work("scores/{method}{part}.npz"),
    log:
        result("logs/infer_{method}{part}.log"),
    benchmark:
        result("benchmarks/infer_{method}{part}.tsv")
    conda:
        method_environment
    threads: method_threads
    resources:
        mem_mb=method_memory,
        runtime=method_runtime,
        # Unlike params, a change to these reruns nothing that has finished.
        time_limit=str(CONFIG.method_minutes or 0),
        allow_failure=int(CONFIG.allow_failed_methods),
    params:
        step=method_step,
        plan=lambda wildcards: plan(wildcards).model_dump_json(exclude_defaults=True),
        stamps=stamps_of(method_files),
        code=method_code,
    shell:
        "{params.step} infer {params.plan:q} {input.dataset:q} {input.gold:q} --out {output:q} --part={wildcards.part}"
        " --threads {threads} --memory-mb {resources.mem_mb} --minutes {resources.time_limit}"
        " --allow-failure {resources.allow_failure} --log {log:q} 2>&1 | tee {log:q}"


rule collect:
    """Gather the methods' confidence matrices, and rank each."""
    input:
        dataset=rules.dataset.output,
        scores=[file for method in CONFIG.all_methods for file in score_files(method)],
    output:
        work("evidence.npz"),
    log:
        result("logs/collect.log"),
    conda:
        environment("workflow")
    threads: MOST_THREADS
    resources:
        mem_mb=memory(500, 6),
        runtime=runtime(20),
    params:
        step=STEP,
        allow_failures=int(CONFIG.allow_failed_methods),
        code=source_digest("stacking/*.py") + file_digest(MODEL_FILE),
    shell:
        "{params.step} collect {input:q} --out {output:q} --threads {threads}"
        " --allow-failures {params.allow_failures} 2>&1 | tee {log:q}"
