[count]
global = 4
chunk = 256
total = 1024
in = random(total)
out = zeros(total)
sums = zeros(global)

[edges]
global = 4
chunk = 64 | 101
total = 1 | 190 | 255 | 257
in = random(total)
out = random(total) | same(in)
sums = zeros(global)
