// From counts to differential expression and co-expression modules.

include { code } from './caching'
include { bulleted; forSources; options; pick; readJson } from './support'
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
    countTables = counts_from_reads.concat(run.flatMap { r -> r.counts ? [r.counts] : [] }).collect()
    MERGE_COUNTS(code('merge-counts'), samples, countTables, options(pick(given, ['trust_samples'])))
    raw = MERGE_COUNTS.out.counts.map { table, problems ->
        readJson(problems) ? error(bulleted('The reads are counted. Put this right, then -resume:', readJson(problems))) : table
    }

    CORRECT_BATCHES(code('correct-batches'), run.filter { r -> r.plan.correct_batches }.map { r -> r.samples }, raw)
    corrected = CORRECT_BATCHES.out.counts
    excluded = CORRECT_BATCHES.out.uncorrected
        .combine(run)
        .flatMap { path, r -> r.plan.protocol.expression.keep_uncorrected_genes ? [] : [path] }
        .toList()

    // By default the test takes raw counts, so it does not wait for the correction.
    testsRaw = run.map { r -> !(r.plan.correct_batches && r.plan.protocol.expression.test_corrected_counts) }
    rawIfTested = raw.combine(testsRaw).flatMap { table, isTested -> isTested ? [table] : [] }
    DIFFERENTIAL_EXPRESSION(code('de'), samples, rawIfTested.concat(corrected).first(), testsRaw)

    PCA(code('pca'), samples, raw, corrected.toList(), excluded)
    COEXPRESSION(code('coexpression'), run.flatMap { r -> r.plan.network_groups }, samples, corrected.concat(raw).first(), excluded)

    for_sources = forSources('response_tests', DIFFERENTIAL_EXPRESSION.out.responses).mix(
        forSources('interaction_tests', DIFFERENTIAL_EXPRESSION.out.interactions),
        forSources('modules', COEXPRESSION.out.modules),
    )
    tables = DIFFERENTIAL_EXPRESSION.out.responses.mix(DIFFERENTIAL_EXPRESSION.out.interactions, PCA.out.table, COEXPRESSION.out.tables).flatten()
    findings = MERGE_COUNTS.out.findings.mix(CORRECT_BATCHES.out.findings, DIFFERENTIAL_EXPRESSION.out.findings, COEXPRESSION.out.findings)
    versions = CORRECT_BATCHES.out.versions

    emit:
    for_sources
    raw
    tables
    findings
    versions
}
