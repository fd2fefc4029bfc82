// Folds, made once, then per stress a ranking and the protocol's study. Or a saved model, applied.

include { code; options } from './support'
include { FOLDS } from '../modules/folds'
include { CDHIT } from '../modules/cdhit'
include { MOTIFS } from '../modules/motifs'
include { RANK } from '../modules/rank'
include { STUDY } from '../modules/study'
include { STUDY_TABLES } from '../modules/study_tables'
include { SAVE_MODEL } from '../modules/save_model'
include { APPLY_MODEL } from '../modules/apply_model'

workflow LEARNING {
    take:
    run
    layers
    families
    esm
    given

    main:
    training = run.filter { r -> r.labels }
    labels = training.map { r -> r.labels }
    learning = training.map { r -> r.learning }
    study = training.map { r -> r.study }
    FOLDS(code('folds'), labels, layers, training.map { r -> r.families ?: [] }, learning, given.seed)
    MOTIFS(code('motifs'), training.filter { r -> r.references }.map { r -> r.references }, labels, families)
    CDHIT(training.flatMap { r -> r.to_cluster }, training.map { r -> r.plan.protocol.labels.max_identity ?: 1 })
    clusters = CDHIT.out.clusters.toSortedList { a, b -> a.name <=> b.name }

    RANK(code('rank'), training.flatMap { r -> r.plan.stresses }, labels, layers, clusters, FOLDS.out.folds, learning, given.seed)
    STUDY(code('study'), training.flatMap { r -> [r.plan.stresses, r.plan.jobs].combinations() }, labels, layers, clusters, study, given.seed)
    STUDY_TABLES(
        code('study-tables'),
        STUDY.out.tables.groupTuple().map { stress, jobs -> [stress, jobs.toSorted { job -> job.name }] },
        study,
    )
    SAVE_MODEL(
        code('save-model'),
        labels,
        layers,
        RANK.out.scorers.collect(sort: true),
        training.map { r -> [r.genes, r.evidence, r.references ?: [], r.given.id_map] },
        esm,
        options([simulated: given.demo]),
    )
    applying = run.filter { r -> r.given.model }
    APPLY_MODEL(code('apply-model'), applying.flatMap { r -> r.plan.stresses }, applying.map { r -> [r.given.model[0], r.given.model[0].resolve('model.json').text.md5()] }, applying.map { r -> [r.gene_ids, r.given.id_map] }, layers, given.seed)

    ranked = RANK.out.results.mix(APPLY_MODEL.out.results).map { paths -> paths[0].parent }
    studied = STUDY_TABLES.out.tables.map { paths -> paths[0].parent.parent }
    motifs = MOTIFS.out.tables.flatten()
    versions = CDHIT.out.versions

    emit:
    ranked
    studied
    motifs
    versions
}
