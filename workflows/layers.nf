// One layer for each source of evidence in the plan, and the gene table that shows them all.

include { code } from './caching'
include { commandArguments; forSources; pick } from './support'
include { LAYER } from '../modules/layer'
include { GENE_TABLE } from '../modules/gene_table'

workflow LAYERS {
    take:
    run
    from_steps // [name, files], once for each name that a source may ask for

    main:
    from_check = forSources('species', run.map { r -> r.species }).mix(forSources('learnt', run.map { r -> r.learnt ?: [] }))
    sources = run.flatMap { r -> r.plan.sources }
    // Each source waits only for the steps that it asks for.
    atOnce = sources.filter { source -> !source.steps }.map { source -> [source, [:]] }
    afterSteps = sources
        .flatMap { source -> source.steps.collect { step -> [step, source] } }
        .combine(from_steps.mix(from_check), by: 0)
        .map { step, source, paths -> [groupKey(source, source.steps.size()), [step, paths]] }
        .groupTuple()
        .map { key, pairs -> [key.getGroupTarget(), pairs.collectEntries()] }
    tasks = atOnce.mix(afterSteps).combine(run).flatMap { source, made, r -> layerTask(source, made, r.given) }
    LAYER(code('layer'), run.map { r -> r.genes }, tasks)

    layers = LAYER.out.layer
    tablesOfGenes = from_steps
        .flatMap { name, paths -> name in ['response_tests', 'interaction_tests', 'modules'] ? paths : [] }
        .toSortedList { a, b -> a.name <=> b.name }
    GENE_TABLE(code('gene-table'), run.map { r -> r.names }, layers.map { _meta, folder -> folder }.collect(sort: true), tablesOfGenes)

    findings = layers.map { _meta, folder -> folder.resolve('findings.json') }
    tables = GENE_TABLE.out.columns

    emit:
    layers
    findings
    tables
}

// The source's one task, or none where it has nothing to build from, as when co-expression finds no modules.
def layerTask(source, made, given) {
    def own = pick(given, source.parameters) + pick(made, source.steps)
    if (!own.values().any()) {
        return []
    }
    return [[[id: source.id]] + commandArguments(own + pick(given, ['id_map']) + source.from_protocol)]
}
