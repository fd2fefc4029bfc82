// From counts to differential expression and co-expression modules.

include { bulleted; code; options; readJson } from './support'
include { MERGE_COUNTS } from '../modules/merge_counts'
include { CORRECT_BATCHES } from '../modules/correct_batches'
include { DIFFERENTIAL_EXPRESSION } from '../modules/differential_expression'
include { PCA } from '../modules/pca'
include { COEXPRESSION } from '../modules/coexpression'

workflow TRANSCRIPTOME {
    take:
    run
    counts_from_reads
    given

    main:
    samples = run.map { r -> r.samples }
    design = given.subMap(['control', 'covariates'])
    control = options(given.subMap(['control']))
    sources = counts_from_reads.toList().map { own -> [own] }.combine(run).map { own, r -> own + (r.counts ? [r.counts] : []) }.first()
    MERGE_COUNTS(code('merge-counts'), samples, sources, options(design + given.subMap(['trust_samples'])))
    raw = MERGE_COUNTS.out.counts.map { table, problems ->
        readJson(problems) ? error(bulleted('The reads are counted. Put this right, then -resume:', readJson(problems))) : table
    }

    CORRECT_BATCHES(code('correct-batches'), run.filter { r -> r.plan.correct_batches }.map { r -> r.samples }, raw, options(design))
    corrected = CORRECT_BATCHES.out.counts.toList()
    excluded = CORRECT_BATCHES.out.uncorrected
        .combine(run)
        .flatMap { path, r -> r.plan.protocol.expression.keep_uncorrected_genes ? [] : [path] }
        .toList()

    // By default the test takes raw counts, so it does not wait for the correction.
    testsCorrected = run.map { r -> r.plan.correct_batches && r.plan.protocol.expression.test_corrected_counts }
    tested = raw.combine(testsCorrected).filter { row -> !row[1] }.mix(CORRECT_BATCHES.out.counts.combine(testsCorrected).filter { row -> row[1] })
    DIFFERENTIAL_EXPRESSION(
        code('de'),
        samples,
        tested.map { row -> row[0] },
        tested.map { row -> options(design + [model_study: !row[1]]) },
    )

    PCA(code('pca'), samples, raw, corrected, excluded, control)
    COEXPRESSION(
        code('coexpression'),
        run.flatMap { r -> r.plan.network_groups },
        samples,
        CORRECT_BATCHES.out.counts.concat(raw).first(),
        excluded,
        control,
    )

    tables = DIFFERENTIAL_EXPRESSION.out.tables.mix(PCA.out.table, COEXPRESSION.out.tables).flatten()
    findings = MERGE_COUNTS.out.findings.mix(CORRECT_BATCHES.out.findings, DIFFERENTIAL_EXPRESSION.out.findings, COEXPRESSION.out.findings)
    versions = CORRECT_BATCHES.out.versions

    emit:
    tables
    findings
    versions
}
