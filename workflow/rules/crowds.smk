rule crowds:
    """Figures 1 to 5 of Stumpf (2020)."""
    output:
        [
            report(f"results/crowds/figure{n}.png", caption="../report/stumpf.rst", category="Crowds")
            for n in range(1, 6)
        ],
        [f"results/crowds/figure{n}.pdf" for n in range(1, 6)],
    log:
        "results/crowds/crowds.log",
    conda:
        environment("workflow")
    params:
        step=PAPER_STEP,
        folder=output_folder,
        code=source_digest("crowds/*.py", "reporting/crowd_figures.py"),
    shell:
        "{params.step} crowds --out {params.folder} 2>&1 | tee {log}"
