[count]
global = 2
local = 2
n = 256
skew = 0
a = random(global * n, 0, 4)
b = random(global * n, 0, 4)
out = zeros(global)

[edges]
global = 16
n = 31 | 32 | 161 | 301
skew = 0 | 16
a = random(global * n, 0, 5)
b = random(global * n + skew, 0, 5) | zeros(global * n + skew)
out = zeros(global)

[skewed]
global = 16
n = 301
skew = 1 | 7
a = random(global * n, 0, 5)
b = random(global * n + 16, 0, 5) | zeros(global * n + 16)
out = zeros(global)
