// A sample's reads may be in several sequencing runs.

// Each sample's [meta, about]. A meta holds nothing about other samples, so adding one repeats no task.
def samplesOf(runs) {
    return runs
        .groupBy { entry -> entry.id }
        .collect { sample, own ->
            def numbered = own.withIndex().collect { entry, i ->
                def id = own.size() > 1 ? "${sample}_run${i + 1}".toString() : sample
                [[id: id, sample: sample, runs: own.size()], entry]
            }
            def accessions = own.every { entry -> entry.accession } ? own.collect { entry -> entry.accession } : []
            [[id: sample], [runs: numbered, strandedness: own.first().strandedness, accessions: accessions]]
        }
}

// From each run's [meta, reads] to each sample's [meta, runs]. A sample goes on as soon as all its runs are there.
def bySample(runs) {
    return runs
        .map { meta, reads -> [groupKey(meta.sample, meta.runs), [meta: meta, reads: reads]] }
        .groupTuple()
        .map { sample, own -> [[id: sample.toString()], own.toSorted { one -> one.meta.id }] }
}

// The items of [meta, files] if `condition`, a value channel, is true, and otherwise none.
def onlyIf(items, condition) {
    return items.combine(condition).flatMap { meta, paths, holds -> holds ? [[meta, paths]] : [] }
}
