[two_limits]
kernel = two_limits
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[search]
kernel = search
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[product]
kernel = product
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[variable]
kernel = variable
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)

[function]
kernel = function
global = 3
n = 75
in = random(global * 128)
out = random(global * 16)
