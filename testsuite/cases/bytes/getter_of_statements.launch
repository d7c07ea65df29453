[count]
kernel = k
global = 2
n = 256
in = random(global * n * 4)
out = zeros(global)

[edges]
kernel = k
global = 3
n = 0 | 5 | 41
in = random(global * n * 4)
out = zeros(global)

[hidden]
kernel = hides_a_name
global = 1
n = 41
in = random(n * 4)
out = zeros(1)
