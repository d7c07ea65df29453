[wraps]
global = 1
a = 0 | 20 | 200 | -1000
n = 64 | 300
in = random(256)
more = random(256)
out = zeros(1)
