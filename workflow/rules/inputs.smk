rule expression:
    """Read and check the expression, TF and sample files: all that the methods see."""
    input:
        files=as_inputs(expression_files),
    output:
        work("expression.npz"),
    log:
        result("logs/expression.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(1000, besides=reading_memory),
        runtime=runtime(per_input_gb=20),
    params:
        job=job("expression"),
        spec=expression_spec,
        stamps=stamps_of(expression_files),
    shell:
        "{params.job} --out {output:q} -- {params.spec:q} 2>&1 | tee {log:q}"


rule gold:
    """Read the known edges. They stay apart from the expression data, so no level-1 method can see them."""
    input:
        expression=rules.expression.output,
        files=as_inputs(all_files),
    output:
        gold=work("gold.npz"),
        dataset=work("dataset.npz"),
    log:
        result("logs/gold.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=gold_memory,
        runtime=runtime(per_input_gb=20),
    params:
        job=job("gold"),
        spec=whole_spec,
        stamps=stamps_of(all_files),
    shell:
        "{params.job} --out {output.gold:q} --dataset-out {output.dataset:q} -- {params.spec:q} {input.expression:q}"
        " 2>&1 | tee {log:q}"
