[product]
kernel = product
global = 2
n = 0
m = 3
in = random(global * 32)
out = random(global * 16)

[halved]
kernel = halved
global = 2
n = 7 | 32 | 69
m = 3
in = random(global * ((n + 1) / 2))
out = random(global * n)

[key]
kernel = key
global = 2
n = 7 | 32 | 69
m = 1 | 5
in = random(m + global * n)
out = random(global * n)

[endless]
kernel = endless
global = 2
n = 7 | 32 | 69
m = 3
in = random(global * n)
out = random(global * n)

[guarded]
kernel = guarded
global = 2
n = 7 | 32 | 69
m = 0 | 1
in = random(global * n)
out = random(global * n)

[invariant]
kernel = invariant
global = 2
n = 7 | 32 | 69
m = 3
in = random(m + 1)
out = random(global * n)
