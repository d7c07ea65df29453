[difference]
kernel = difference
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[stale]
kernel = stale
global = 1
n = 75
in = random(128)
a = values(100000, 0)
b = same(a)
offsets = values(0, 5)
