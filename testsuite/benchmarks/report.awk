# Turns lines of "NAME MS GB/S HAND-TUNED DEFAULT TUNED" into a Markdown table, and an SVG `chart`.
# The limit is the speed-up at which a case would move its buffers once, at `bandwidth`.
BEGIN {
    split("Hand-tuned,Default,Tuned,Bandwidth limit", title, ",")
    split("#999999,#0072b2,#e69f00,#000000", colour, ",")
    LEFT = 150; OCTAVE = 80; OCTAVES = 7; TOP = 50; ROW = 30
}

{
    name[NR] = $1
    ms[NR] = $2
    for (column = 1; column <= 4; column++) {
        gain[NR, column] = column < 4 ? $(column + 3) : bandwidth / $3
        logs[column] += log(gain[NR, column])
    }
}

function x_of(speedup) {
    return LEFT + OCTAVE * (speedup > 1 ? log(speedup) / log(2) : 0)
}

function label(x, y, anchor, text) {
    printf "<text x='%d' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, text > chart
}

function box(x, y, width, height, fill) {
    printf "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n", x, y, width, height, fill > chart
}

function draw(rows,    width, height, octave, row, column, y) {
    width = x_of(2 ^ OCTAVES) + 30
    height = TOP + rows * ROW + 25
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' %s>\n", width, height,
        "font-family='sans-serif' font-size='13'" > chart
    box(0, 0, width, height, "white")
    for (column = 1; column <= 4; column++) {
        box(LEFT + (column - 1) * 120, 14, column < 4 ? 12 : 3, 12, colour[column])
        label(LEFT + (column - 1) * 120 + 16, 25, "start", title[column])
    }
    for (octave = 0; octave <= OCTAVES; octave++) {
        box(x_of(2 ^ octave), TOP - 8, 1, rows * ROW + 8, "#dddddd")
        label(x_of(2 ^ octave), height - 8, "middle", octave ? 2 ^ octave "x" : "original")
    }
    for (row = 1; row <= rows; row++) {
        y = TOP + (row - 1) * ROW
        label(LEFT - 8, y + 15, "end", name[row])
        for (column = 1; column <= 3; column++)
            box(LEFT, y + (column - 1) * 7, x_of(gain[row, column]) - LEFT + 1, 7, colour[column])
        box(x_of(gain[row, 4]) - 1, y - 1, 3, 23, colour[4])
    }
    print "</svg>" > chart
}

END {
    name[NR + 1] = "geometric mean"
    for (column = 1; column <= 4; column++)
        gain[NR + 1, column] = exp(logs[column] / NR)
    printf "| Case | Original, ms | %s | %s | %s | %s |\n", title[1], title[2], title[3], title[4]
    print "|---|--:|--:|--:|--:|--:|"
    for (row = 1; row <= NR + 1; row++)
        printf "| %s | %s | %.2f | %.2f | %.2f | %.1f |\n", name[row], ms[row], gain[row, 1],
            gain[row, 2], gain[row, 3], gain[row, 4]
    draw(NR + 1)
}
