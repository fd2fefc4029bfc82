// Folds, made once, then per stress a ranking and the protocol's study. Or a saved model, applied.

include { code } from './caching'
include { commandArguments; options; pick } from './support'
include { FOLDS } from '../modules/folds'
include { CATALOGUE } from '../modules/catalogue'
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
    each_layer // [meta, folder]
    counts
    esm
    given

    main:
    layers = each_layer.map { _meta, folder -> folder }.collect(sort: true)
    training = run.filter { r -> r.labels }
    labels = training.map { r -> r.labels }
    families = training.map { r -> r.families ?: [] }
    learning = training.map { r -> r.learning }
    study = training.map { r -> r.study }

    FOLDS(code('folds'), labels, layers, families, learning, given.seed)
    // Each list is wrapped, since combine would spread it out.
    optional = FOLDS.out.folds.toList().map { folds -> [folds: folds] }.combine(counts.toList().map { tables -> [counts: tables] })
    CATALOGUE(code('catalogue'), layers, run.combine(optional).map { r, folds, tables -> catalogueArguments(r, folds + tables) })
    catalogue = CATALOGUE.out.catalogue.first()
    MOTIFS(
        code('motifs'),
        training.filter { r -> r.references }.map { r -> r.references },
        labels,
        families,
        each_layer.filter { meta, _folder -> meta.id == 'proteins' }.map { _meta, folder -> folder },
    )
    CDHIT(training.flatMap { r -> r.to_cluster }, training.map { r -> r.plan.protocol.labels.max_identity ?: 1 })
    clusters = CDHIT.out.clusters.map { _meta, path -> path }.toSortedList { a, b -> a.name <=> b.name }

    RANK(code('rank'), training.flatMap { r -> r.plan.stresses }, labels, layers, clusters, FOLDS.out.folds, catalogue, learning, given.seed)
    STUDY(code('study'), training.flatMap { r -> studies(r.plan) }, labels, layers, clusters, study, given.seed)
    STUDY_TABLES(
        code('study-tables'),
        STUDY.out.tables.groupTuple().map { meta, jobs -> [meta, jobs.toSorted { job -> job.name }] },
        study,
    )
    SAVE_MODEL(
        code('save-model'),
        labels,
        layers,
        RANK.out.scorers.collect(sort: true),
        training.map { r -> [r.genes, r.evidence, r.references ?: [], r.species, r.given.id_map] },
        catalogue,
        esm,
        options([simulated: given.demo]),
    )

    applying = run.filter { r -> r.given.model }
    APPLY_MODEL(
        code('apply-model'),
        applying.flatMap { r -> r.plan.stresses },
        applying.map { r -> [r.given.model[0], r.given.model[0].resolve(r.plan.model_manifest).text.md5()] },
        applying.map { r -> [r.gene_ids, r.given.id_map] },
        layers,
        catalogue,
        given.seed,
    )

    rankings = RANK.out.ranking.mix(APPLY_MODEL.out.ranking)
    // Each is named after its stress.
    folders = rankings
        .map { _meta, ranking -> ranking.parent }
        .mix(STUDY_TABLES.out.results.map { _meta, paths -> paths.first().parent.parent })
    motifs = MOTIFS.out.tables.flatten()
    versions = CDHIT.out.versions

    emit:
    catalogue
    rankings
    folders
    motifs
    versions
}

// Each stress that has labels, with each of the protocol's jobs.
def studies(plan) {
    return [plan.stresses.findAll { stress -> !(stress.name in plan.not_studied) }, plan.jobs].combinations()
}

def catalogueArguments(run, made) {
    def checked = pick(run, ['genes', 'names', 'term_names', 'labels', 'samples']).collectEntries { name, path -> [name, path ? [path] : []] }
    return commandArguments(checked + made + pick(run.given, ['id_map', 'gene_link']))
}
