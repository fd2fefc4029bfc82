// A short account of how a run's results differ from those that they replace.

include { readJson } from './support'

def changesBetween(earlier, later) {
    def before = recordedParameters(earlier)
    def after = recordedParameters(later)
    def changed = after.keySet().findAll { name -> before.containsKey(name) && before[name] != after[name] }
    def lines = [changed ? "Parameters: ${changed.collect { name -> '--' + name }.join(', ')}." : 'The parameters are the same, so a file or stressrank itself has changed.']

    def stresses = [earlier, later].collect { folder -> folder.list().toList().findAll { name -> folder.resolve("${name}/summary.json").exists() } }
    lines += (stresses[0] + stresses[1]).unique().toSorted().collect { stress ->
        if (stress in stresses[0] && stress in stresses[1]) {
            return changeOfStress(stress, earlier.resolve(stress), later.resolve(stress))
        }
        stress in stresses[1] ? "${stress}: ranked for the first time." : "${stress}: no longer ranked."
    }
    return 'Since the previous results:\n' + lines.collect { line -> "  - ${line}\n" }.join('')
}

def changeOfStress(stress, earlier, later) {
    def before = topCandidates(earlier)
    def after = topCandidates(later)
    def parts = ["${stress}: ${after.keySet().intersect(before.keySet()).size()} of the top ${after.size()} new candidates are the same."]
    def arrived = after.findAll { id, _name -> !before.containsKey(id) }.values()
    def gone = before.findAll { id, _name -> !after.containsKey(id) }.values()
    if (arrived) {
        parts << "In: ${arrived.join(', ')}. Out: ${gone.join(', ')}."
    }
    def verdicts = [earlier, later].collect { folder -> jsonOf(folder.resolve('summary.json')).verdict }
    if (verdicts[0] && verdicts[0] != verdicts[1]) {
        parts << "The verdict was '${verdicts[0]}', and is '${verdicts[1]}'."
    }
    return parts.join(' ')
}

// What to call each, by ID. The earlier file may have been edited or deleted, and that must not fail a run.
def topCandidates(folder) {
    def path = folder.resolve('ranking.tsv')
    def rows = path.exists() ? new String(path.bytes, 'UTF-8').readLines().collect { line -> line.split('\t', -1).toList() } : []
    def columns = ['gene_id', 'symbol', 'known'].collect { name -> rows ? rows[0].indexOf(name) : -1 }
    return rows.drop(1)
        .findAll { row -> row[columns[2]] == '0' }
        .take(20)
        .collectEntries { row -> [row[columns[0]], columns[1] >= 0 && row[columns[1]] ? "${row[columns[0]]} (${row[columns[1]]})" : row[columns[0]]] }
}

def recordedParameters(folder) {
    return jsonOf(folder.resolve('pipeline_info/parameters.json'))
}

def jsonOf(path) {
    try {
        return readJson(path)
    }
    catch (Exception _unreadable) {
        return [:]
    }
}
