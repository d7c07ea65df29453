# Prints a case's [speed] launch with records of length `wanted`, or nothing if it has no records.
# The number of work-items is scaled to keep the launch's size, within 2^16 and 2^24.
BEGIN { FS = " = " }

/^\[/ { in_speed = $0 == "[speed]" }

in_speed && NF == 2 {
    order[++count] = $1
    value[$1] = $2
}

# Records of random lengths keep the ratio of the shortest to the longest.
function resize_ragged(    bounds, key) {
    split(value["lengths"], bounds, /[,)] */)
    for (key in value)
        gsub(bounds[3], wanted, value[key])
    value["lengths"] = sprintf("random(global, %d, %d)", wanted * bounds[2] / bounds[3], wanted)
    return bounds[3]
}

END {
    items = value["global"]
    key = "length" in value ? "length" : "n"
    if (items ~ /,/ || !(key in value || "lengths" in value))
        exit
    if (key in value) {
        items *= value[key] / wanted
        value[key] = wanted
    } else {
        items *= resize_ragged() / wanted
    }
    items = items < 2 ^ 16 ? 2 ^ 16 : items > 2 ^ 24 ? 2 ^ 24 : items
    value["global"] = sprintf("%d", int(items / value["local"]) * value["local"])
    print "[speed]"
    for (line = 1; line <= count; line++)
        print order[line] FS value[order[line]]
}
