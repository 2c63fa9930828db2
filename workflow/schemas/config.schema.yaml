# Written by scripts/generate.py.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  CustomMethod:
    additionalProperties: false
    properties:
      command:
        default: []
        description: A program and its arguments, which writes edges.tsv.
        items:
          type: string
        title: Command
        type: array
      python:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: '`module:function`, `file.py:function` or an installed entry point.'
        title: Python
      scores:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: An edge list, a matrix or a BEELINE outputs folder; may hold {dataset}.
        title: Scores
      files:
        default: []
        description: Scripts and other files that the command needs beside it.
        items:
          format: path
          type: string
        title: Files
        type: array
      conda:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: The command's conda environment, used under `--sdm conda`.
        title: Conda
      image:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The image that the command runs in.
        title: Image
      signed:
        default: false
        description: Scores carry the effect's sign, and their magnitude ranks.
        title: Signed
        type: boolean
      needs_time:
        default: false
        description: Skip the method on data without time.
        title: Needs Time
        type: boolean
    title: CustomMethod
    type: object
  EngineSettings:
    additionalProperties: false
    properties:
      engine:
        default: native
        description: Where the method runs.
        enum:
        - native
        - docker
        - apptainer
        title: Engine
        type: string
      image:
        default: ensinfer:0.2.0
        description: An image built from containers/Dockerfile, or `beeline` for the original.
        title: Image
        type: string
      beeline_image:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'With `image: beeline`: your own build of that image, or a `.sif` file of it.'
        title: Beeline Image
      parameters:
        additionalProperties:
          type: string
        default: {}
        description: The BEELINE image's own parameters.
        title: Parameters
        type: object
      memory_mb:
        anyOf:
        - minimum: 100
          type: integer
        - type: 'null'
        default: null
        description: 'The method''s memory, and the container''s limit. Unset: estimated.'
        title: Memory Mb
      limits:
        default: true
        description: Limit the container's CPUs and memory. Apptainer needs cgroups v2 for that.
        title: Limits
        type: boolean
    title: EngineSettings
    type: object
  StudySpec:
    additionalProperties: false
    properties:
      source:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A public data set, by name, in place of files.
        title: Source
      expression:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: 'Expression: a table, .h5ad, .h5, .loom, .zarr, a 10x folder or a folder of count files.'
        title: Expression
      tfs:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: 'Candidate regulators: a list, a table, ''human'' or ''mouse''. Without it, every gene is one.'
        title: Tfs
      time:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: PseudoTime.csv, meta_data.tsv or a sheet of sample, series, time.
        title: Time
      gold:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: Known edges, as an edge list, a matrix or GMT.
        title: Gold
      samples:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: A sample table with any columns. An .h5ad brings its obs.
        title: Samples
      annotation:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: GFF3 or GTF, for gene symbols, positions and operons.
        title: Annotation
      batch:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A column of the sample table whose differences are not evidence.
        title: Batch
      group_by:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: A column of cell types or organs, to compare activity between.
        title: Group By
      keep:
        default: []
        description: 'COLUMN=VALUE: use these samples only. Repeat it for several.'
        items:
          type: string
        title: Keep
        type: array
      responsive:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: Keep the genes that respond to this column, and the TFs.
        title: Responsive
      variable_genes:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Keep this many most variable genes, and the TFs.
        title: Variable Genes
      effort:
        default: auto
        description: Settled stops each method once its ranking has. Economy also pools cells, and leaves out costly
          methods. Auto goes by the data's size.
        enum:
        - auto
        - full
        - settled
        - economy
        title: Effort
        type: string
      gold_complete:
        default: false
        description: Regulators with no gold edge truly have none (simulations).
        title: Gold Complete
        type: boolean
      gold_column:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column of the known edges with a flag, score or p-value; 'none' if every row is an edge.
        title: Gold Column
      gold_threshold:
        anyOf:
        - type: number
        - type: 'null'
        default: null
        description: A known edge has a p-value of at most this, or a score of at least this magnitude.
        title: Gold Threshold
      gold_regulators:
        default: auto
        description: 'Where the regulators are: a matrix''s rows or columns, or a list''s first or second names.'
        enum:
        - auto
        - rows
        - columns
        - first
        - second
        title: Gold Regulators
        type: string
      orientation:
        default: auto
        description: Auto matches the other files' names against both axes.
        enum:
        - auto
        - genes_in_rows
        - genes_in_columns
        title: Orientation
        type: string
      normalise:
        default: auto
        description: 'Counts: equal library sizes, then log1p. Auto does that unless the values look logged.'
        enum:
        - auto
        - counts
        - log
        - none
        title: Normalise
        type: string
      duplicates:
        default: refuse
        description: How to merge rows of one gene name.
        enum:
        - refuse
        - sum
        - mean
        title: Duplicates
        type: string
      missing:
        default: auto
        description: 'Missing values: fill with the gene''s mean, or drop the gene. Auto fills a few.'
        enum:
        - auto
        - fill
        - drop
        - refuse
        title: Missing
        type: string
      layer:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The layer to read in place of X ('raw' for .raw), or the column of per-sample count files.
        title: Layer
      gene_column:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column, of a table or of .h5ad var, with gene names; for 10x, 'id'.
        title: Gene Column
      tf_column:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column of the TF table that names the regulators.
        title: Tf Column
      sample_column:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column of the sample table that names the samples.
        title: Sample Column
      time_column:
        default: []
        description: The column with the time; two, such as day,hour, add up; or 'none'.
        items:
          type: string
        title: Time Column
        type: array
      series_columns:
        default: []
        description: The columns that tell time series apart, besides the replicate.
        items:
          type: string
        title: Series Columns
        type: array
      replicate_column:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column with the replicate.
        title: Replicate Column
      perturbed_column:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column with each sample's perturbed genes.
        title: Perturbed Column
      perturbation_column:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The column with knockout, knockdown or overexpression.
        title: Perturbation Column
      pseudotime:
        default: []
        description: The columns of obs or the sample table with pseudotime, one a branch.
        items:
          type: string
        title: Pseudotime
        type: array
      sample_kind:
        default: auto
        description: Whether timed samples are bulk or single cells. Auto takes many sparse ones as cells.
        enum:
        - auto
        - bulk
        - cells
        title: Sample Kind
        type: string
      genome:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: FASTA. With the annotation, promoters are searched for motifs.
        title: Genome
      motifs:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: 'The regulators'' motifs: MEME or JASPAR, or ''jaspar'' (the default).'
        title: Motifs
      peaks:
        anyOf:
        - format: path
          type: string
        - type: 'null'
        default: null
        description: BED of open chromatin, to which the search for motifs is confined.
        title: Peaks
      evidence:
        anyOf:
        - items:
            type: string
          type: array
        - additionalProperties:
            type: string
          type: object
        default: []
        description: 'NAME=FILE: an edge list or matrix from elsewhere; or ''collectri''. Repeat it for several.'
        title: Evidence
    title: StudySpec
    type: object
additionalProperties: false
properties:
  datasets:
    description: The data sets, by a name of letters, digits and `_.-`.
    minProperties: 1
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        $ref: '#/$defs/StudySpec'
    title: Datasets
    type: object
  results:
    default: results/{dataset}
    description: Each data set's results folder.
    title: Results
    type: string
  methods:
    default:
    - genie3
    - grnboost2
    - pidc
    - ppcor
    - leap
    - scode
    - sincerities
    - scribe
    - grisli
    - grnvbem
    - singe
    - inferelator
    - outpredict
    - correlation
    - dyngenie3
    - bayes_lag
    - bayes_steady
    - portia
    - scns
    description: The level-1 methods to run.
    items:
      type: string
      enum:
      - genie3
      - grnboost2
      - pidc
      - ppcor
      - leap
      - scode
      - sincerities
      - scribe
      - grisli
      - grnvbem
      - singe
      - inferelator
      - outpredict
      - correlation
      - dyngenie3
      - bayes_lag
      - bayes_steady
      - portia
      - scns
    title: Methods
    type: array
  parameters:
    additionalProperties:
      additionalProperties: true
      type: object
    default: {}
    description: Each method's parameters, by method.
    title: Parameters
    type: object
    properties:
      genie3:
        additionalProperties: false
        properties:
          n_trees:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
            default: 1000
            description: 'Trees for each target. Null: shallow ones, until its ranking has settled.'
            title: N Trees
        title: Parameters
        type: object
      grnboost2:
        additionalProperties: false
        properties:
          n_trees:
            default: 5000
            description: Most boosting rounds for a target.
            minimum: 1
            title: N Trees
            type: integer
          early_stop_window:
            default: 25
            description: Rounds over which the error must fall; 0 never stops.
            minimum: 0
            title: Early Stop Window
            type: integer
          learning_rate:
            default: 0.01
            description: Share of each tree's prediction that is added.
            exclusiveMinimum: 0
            maximum: 1
            title: Learning Rate
            type: number
          max_depth:
            default: 3
            description: Depth of a tree.
            minimum: 1
            title: Max Depth
            type: integer
          max_features:
            default: 0.1
            description: Share of the regulators drawn at each node.
            exclusiveMinimum: 0
            maximum: 1
            title: Max Features
            type: number
          subsample:
            default: 0.9
            description: Share of the samples that each tree learns from.
            exclusiveMinimum: 0
            maximum: 1
            title: Subsample
            type: number
        title: Parameters
        type: object
      pidc:
        additionalProperties: false
        properties: {}
        title: Parameters
        type: object
      ppcor:
        additionalProperties: false
        properties:
          shrinkage:
            anyOf:
            - maximum: 1
              minimum: 0
              type: number
            - type: 'null'
            default: null
            description: 'Weight of the identity in the correlation matrix. Unset: 0 with at least twice as many
              samples as genes, else the Schäfer-Strimmer estimate.'
            title: Shrinkage
        title: Parameters
        type: object
      leap:
        additionalProperties: false
        properties:
          max_points:
            default: 500
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          max_lag:
            default: 0.1
            description: Longest lag, as a share of the median series' length.
            exclusiveMaximum: 1
            minimum: 0
            title: Max Lag
            type: number
        title: Parameters
        type: object
      scode:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          dimensions:
            default: 4
            description: Exponential curves; at most the number of distinct times.
            minimum: 1
            title: Dimensions
            type: integer
          iterations:
            default: 100
            description: Proposals in the search for their rates.
            minimum: 1
            title: Iterations
            type: integer
          restarts:
            default: 10
            description: Searches whose matrices are averaged.
            minimum: 1
            title: Restarts
            type: integer
        title: Parameters
        type: object
      sincerities:
        additionalProperties: false
        properties:
          bins:
            default: 10
            description: Time bins; fewer distinct times are used as they are.
            maximum: 30
            minimum: 5
            title: Bins
            type: integer
        title: Parameters
        type: object
      scribe:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          window:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
            default: null
            description: 'Time points averaged into one step. Unset: from the data''s pace.'
            title: Window
          delays:
            default:
            - 1
            description: Delays in windows; a pair keeps its best.
            items:
              minimum: 1
              type: integer
            minItems: 1
            title: Delays
            type: array
          standardise:
            default: true
            description: Scale genes to unit variance, to which the estimate is sensitive.
            title: Standardise
            type: boolean
          max_tuples:
            default: 1000
            description: More are thinned evenly; cost is quadratic.
            maximum: 10000
            minimum: 20
            title: Max Tuples
            type: integer
        title: Parameters
        type: object
      grisli:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          path_length:
            default: 10
            description: Regulators that each lasso path selects.
            maximum: 30
            minimum: 1
            title: Path Length
            type: integer
          resamples:
            default: 300
            description: Random halves of the samples.
            minimum: 2
            title: Resamples
            type: integer
          min_weight:
            default: 0.0
            description: Regulators are rescaled at random between this and 1.
            maximum: 1
            minimum: 0
            title: Min Weight
            type: number
        title: Parameters
        type: object
      grnvbem:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          max_regulators:
            default: 31
            description: Preselected for a target by partial lagged correlation; the cost is cubic in it.
            minimum: 1
            title: Max Regulators
            type: integer
          centre:
            default: true
            description: Centre each gene, and bring all to the scale that the priors assume.
            title: Centre
            type: boolean
          tolerance:
            default: 0.0001
            description: Stop when no probability moves this much; 0 as the original.
            minimum: 0
            title: Tolerance
            type: number
          max_sweeps:
            default: 5000
            description: Stop here at the latest, with a warning.
            minimum: 1
            title: Max Sweeps
            type: integer
        title: Parameters
        type: object
      singe:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          penalties:
            default:
            - 0.2
            - 0.1
            - 0.05
            description: Lasso penalties, for a response of variance 1.
            items:
              exclusiveMinimum: 0
              type: number
            minItems: 1
            title: Penalties
            type: array
          lag_steps:
            default:
            - 1
            - 3
            description: Distances between lags, in median time steps.
            items:
              exclusiveMinimum: 0
              type: number
            minItems: 1
            title: Lag Steps
            type: array
          lags:
            default: 2
            description: Lags of each regulator.
            maximum: 20
            minimum: 1
            title: Lags
            type: integer
          kernel_width:
            default: 0.5
            description: Width of the smoothing kernel, in squared median time steps.
            exclusiveMinimum: 0
            title: Kernel Width
            type: number
          replicates:
            default: 3
            description: Runs of each setting; all but the first mask values at random.
            minimum: 1
            title: Replicates
            type: integer
          masked:
            default: 0.2
            description: Chance that a value is masked in those.
            exclusiveMaximum: 1
            minimum: 0
            title: Masked
            type: number
          masked_zeros:
            default: 0.0
            description: Chance that a zero is masked, in every run.
            exclusiveMaximum: 1
            minimum: 0
            title: Masked Zeros
            type: number
        title: Parameters
        type: object
      inferelator:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          bootstraps:
            default: 20
            description: Resamples whose ranks are added up.
            minimum: 1
            title: Bootstraps
            type: integer
          tau:
            anyOf:
            - exclusiveMinimum: 0
              type: number
            - type: 'null'
            default: null
            description: 'Time constant of mRNA. Unset: the half-life of the median gene''s autocorrelation.'
            title: Tau
          max_predictors:
            default: 10
            description: Candidates a target, of which every subset is tried.
            maximum: 16
            minimum: 1
            title: Max Predictors
            type: integer
        title: Parameters
        type: object
      outpredict:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          n_trees:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
            default: 300
            description: 'Trees for each target. Null: shallow ones, until its ranking has settled.'
            title: N Trees
          mode:
            default: auto
            description: The response. Auto tries time_step and ode_log, and takes the best out of bag.
            enum:
            - auto
            - time_step
            - ode_log
            - ode
            title: Mode
            type: string
          tau:
            anyOf:
            - exclusiveMinimum: 0
              type: number
            - type: 'null'
            default: null
            description: 'Time constant of the ODE modes. Unset: 5, 1 and 45 are tried.'
            title: Tau
        title: Parameters
        type: object
      correlation:
        additionalProperties: false
        properties:
          kind:
            default: pearson
            description: Correlate the values, or their ranks.
            enum:
            - pearson
            - spearman
            title: Kind
            type: string
        title: Parameters
        type: object
      dyngenie3:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          n_trees:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
            default: 500
            description: 'Trees for each target. Null: shallow ones, until its ranking has settled.'
            title: N Trees
          decay:
            anyOf:
            - minimum: 0
              type: number
            - type: 'null'
            default: null
            description: 'Decay rate of every gene. Unset: each gene''s, from the data.'
            title: Decay
        title: Parameters
        type: object
      bayes_lag:
        additionalProperties: false
        properties:
          max_points:
            default: 100
            description: Single cells are pooled into at most this many bins a branch.
            minimum: 4
            title: Max Points
            type: integer
          window:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
            default: null
            description: 'Time points averaged into one step. Unset: from the data''s pace.'
            title: Window
          in_degree:
            default: 2.5
            description: Regulators that a gene is expected to have.
            exclusiveMaximum: 6
            exclusiveMinimum: 0
            title: In Degree
            type: number
          evenness:
            default: 0.2
            description: Targets granted to every regulator a priori; less favours hubs more.
            exclusiveMinimum: 0
            title: Evenness
            type: number
          rounds:
            default: 9
            description: Updates of the hub prior; the first third are discarded.
            minimum: 1
            title: Rounds
            type: integer
          sweeps:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
            default: 15
            description: 'Gibbs sweeps for each target in a round. Null: until its ranking has settled.'
            title: Sweeps
          perturbations:
            default: true
            description: Allow for an outside push on a gene in each series.
            title: Perturbations
            type: boolean
        title: Parameters
        type: object
      bayes_steady:
        additionalProperties: false
        properties:
          in_degree:
            default: 2.5
            description: Regulators that a gene is expected to have.
            exclusiveMaximum: 6
            exclusiveMinimum: 0
            title: In Degree
            type: number
          evenness:
            default: 0.2
            description: Targets granted to every regulator a priori; less favours hubs more.
            exclusiveMinimum: 0
            title: Evenness
            type: number
          rounds:
            default: 9
            description: Updates of the hub prior; the first third are discarded.
            minimum: 1
            title: Rounds
            type: integer
          sweeps:
            anyOf:
            - minimum: 1
              type: integer
            - type: 'null'
            default: 15
            description: 'Gibbs sweeps for each target in a round. Null: until its ranking has settled.'
            title: Sweeps
        title: SamplerSettings
        type: object
      portia:
        additionalProperties: false
        properties:
          shrinkage:
            default: 0.8
            description: Weight of the identity in the correlation matrix.
            exclusiveMaximum: 1
            exclusiveMinimum: 0
            title: Shrinkage
            type: number
        title: Parameters
        type: object
      scns:
        additionalProperties: false
        properties:
          max_activators:
            default: 2
            description: Most activators in a rule.
            maximum: 3
            minimum: 1
            title: Max Activators
            type: integer
          max_repressors:
            default: 2
            description: Most repressors in a rule.
            maximum: 3
            minimum: 0
            title: Max Repressors
            type: integer
          candidates:
            default: 8
            description: Regulators preselected for each target.
            maximum: 12
            minimum: 1
            title: Candidates
            type: integer
          min_kept:
            default: 0.5
            description: A rule must leave the gene as it is in this share of the states where it stays.
            maximum: 1
            minimum: 0
            title: Min Kept
            type: number
          rules:
            default: 10
            description: The best rules that are kept for each target.
            minimum: 1
            title: Rules
            type: integer
        title: Parameters
        type: object
  custom:
    default: {}
    description: Your own methods, which run beside `methods`.
    patternProperties:
      ^[A-Za-z0-9][A-Za-z0-9_.-]*$:
        $ref: '#/$defs/CustomMethod'
    title: Custom
    type: object
  engine:
    default: native
    description: Where methods run, unless `engines` says otherwise.
    enum:
    - native
    - docker
    - apptainer
    title: Engine
    type: string
  engines:
    additionalProperties:
      $ref: '#/$defs/EngineSettings'
    default: {}
    description: Where each method runs, by method.
    title: Engines
    type: object
  shards:
    default: 1
    description: Jobs into which each costly native method is split, by target.
    maximum: 1000
    minimum: 1
    title: Shards
    type: integer
  method_minutes:
    anyOf:
    - exclusiveMinimum: 0
      type: number
    - type: 'null'
    default: null
    description: Time limit of each level-1 job.
    title: Method Minutes
  allow_failed_methods:
    default: false
    description: Build the ensemble from the methods that did not fail.
    title: Allow Failed Methods
    type: boolean
  priors:
    default: []
    description: 'Methods that get the training regulators'' edges as a prior: four runs for each split and fold.'
    items:
      type: string
    title: Priors
    type: array
  models:
    default:
    - context
    - context_no_popularity
    - pretrained
    - naive_bayes
    - logistic
    - sgd
    - svm
    - knn
    - random_forest
    - adaboost
    - xgboost
    - average_rank
    - vote
    description: The level-2 models to evaluate. Short of full effort, six of them run only if named.
    items:
      type: string
      enum:
      - context
      - context_no_popularity
      - pretrained
      - naive_bayes
      - logistic
      - sgd
      - svm
      - knn
      - random_forest
      - adaboost
      - xgboost
      - average_rank
      - vote
    minItems: 1
    title: Models
    type: array
  final_model:
    anyOf:
    - type: string
    - type: 'null'
    default: null
    description: 'The model behind network.tsv. Unset: context if in `models`, else the first.'
    title: Final Model
  saved_model:
    anyOf:
    - format: path
      type: string
    - type: 'null'
    default: null
    description: Another run's model.npz, to apply in place of fitting one.
    title: Saved Model
  protocol:
    default: held_out
    description: 'Paper: plain splits, and the paper''s models with its settings, on raw scores, by probability.'
    enum:
    - held_out
    - paper
    title: Protocol
    type: string
  splits:
    default: 20
    description: Random 2:1 splits of the labelled regulators.
    maximum: 1000
    minimum: 1
    title: Splits
    type: integer
  stability:
    default: 0
    description: Reruns on half of the samples, for each top edge's stability.
    maximum: 1000
    minimum: 0
    title: Stability
    type: integer
  seed:
    default: 0
    description: Seed of all randomness.
    maximum: 2147483647
    minimum: 0
    title: Seed
    type: integer
required:
- datasets
title: Config
type: object
