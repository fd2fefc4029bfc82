#!/usr/bin/env nextflow

include { checkedParameters; helpText } from './workflows/parameters'
include { claimResults; failedReadsFolder; unfinishedFolder } from './workflows/results'
include { code; stash } from './workflows/caching'
include { explainFailures; watchTasks } from './workflows/watching'
include { PRESET } from './workflows/preset'
include { INPUTS } from './workflows/inputs'
include { READS } from './workflows/reads'
include { TRANSCRIPTOME } from './workflows/transcriptome'
include { PROTEINS } from './workflows/proteins'
include { LAYERS } from './workflows/layers'
include { LEARNING } from './workflows/learning'
include { INTERPRETATION } from './workflows/interpretation'
include { REPORT } from './modules/report'

workflow {
    if (params.help.toString() == 'true') {
        log.info(helpText())
        return
    }
    given = checkedParameters(params, args)
    watchTasks(60)
    explainFailures()
    PRESET(given)
    if (given.fetch_only) {
        PRESET.out.parameters.subscribe { _parameters -> log.info('\nThe preset is in the cache, and nothing else was run.') }
        return
    }
    claimResults(given)

    INPUTS(PRESET.out.parameters, given)
    run = INPUTS.out.run

    READS(run.filter { r -> r.plan.runs }, given, failedReadsFolder(given))
    TRANSCRIPTOME(run.filter { r -> r.plan.samples }, READS.out.counts, given)
    PROTEINS(run.filter { r -> r.proteins }, given)
    LAYERS(run.filter { r -> r.genes }, TRANSCRIPTOME.out.for_sources.mix(PROTEINS.out.for_sources))
    LEARNING(run.filter { r -> r.plan.stresses }, LAYERS.out.layers, TRANSCRIPTOME.out.raw, PROTEINS.out.esm, given)
    INTERPRETATION(run, LEARNING.out.rankings)

    info = unfinishedFolder(given).resolve('pipeline_info')
    parameters = run
        .map { r -> r.given.collectEntries { name, value -> [name, value instanceof List ? value.collect { path -> path.toUriString() } : value] } }
        .map { shown -> groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(shown)) }
        .collectFile(name: 'parameters.json', storeDir: info, newLine: true, cache: false)
        .map { path -> stash('parameters.json', path.bytes) }
    versions = run
        .map { r -> r.versions }
        .mix(READS.out.versions, TRANSCRIPTOME.out.versions, PROTEINS.out.versions, LEARNING.out.versions)
        .flatMap { path -> path.readLines() + ["nextflow: '${workflow.nextflow.version}'".toString()] }
        .unique()
        .collectFile(name: 'versions.yml', storeDir: info, newLine: true, sort: { line -> line }, cache: false)
        .map { path -> stash('versions.yml', path.bytes) }

    REPORT(
        code('report'),
        run.map { r -> r.findings }.mix(READS.out.findings, TRANSCRIPTOME.out.findings, LAYERS.out.findings, INTERPRETATION.out.findings).toSortedList(),
        READS.out.tables.mix(TRANSCRIPTOME.out.tables, LAYERS.out.tables, LEARNING.out.motifs, run.flatMap { r -> r.markers ? [r.markers] : [] }).toSortedList(),
        LEARNING.out.folders.mix(INTERPRETATION.out.folders).toSortedList(),
        LEARNING.out.catalogue.toList(),
        parameters,
        versions,
    )
}
