// Ways of using device memory that cost a capture more or less. The argument names one.
#include <cstdio>
#include <string>
#include <vector>

__global__ void saxpy(const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += 2 * x[i];
}

__global__ void stencil(const float* in, float* out, int n) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) / 4 + 1;
}

__global__ void multiply(const float* a, float* c, int n) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * a[k * n + x];
  c[y * n + x] = sum;
}

int main(int, char** arguments) {
  const std::string workload = arguments[1];
  constexpr int side = 2048, count = side * side;
  std::vector<float> host(count);
  for (int i = 0; i < count; ++i) host[i] = i % 1000 + 1;
  float *x, *y;
  for (float** buffer : {&x, &y}) {
    workload == "managed" ? cudaMallocManaged(buffer, count * sizeof(float))
                          : cudaMalloc(buffer, count * sizeof(float));
    cudaMemcpy(*buffer, host.data(), count * sizeof(float), cudaMemcpyHostToDevice);
  }
  const dim3 tile(16, 16);
  if (workload == "multiply") multiply<<<dim3(64, 64), tile>>>(x, y, 1024);
  if (workload == "once") saxpy<<<count / 256, 256>>>(x, y);
  for (int i = 0; (workload == "stream" || workload == "managed") && i < 20; ++i) saxpy<<<count / 256, 256>>>(x, y);
  for (int i = 0; workload == "stencil" && i < 20; ++i) {
    stencil<<<dim3(side / 16, side / 16), tile>>>(x, y, side);
    std::swap(x, y);
  }
  for (int row = 0; workload == "rows" && row < side; ++row) saxpy<<<side / 256, 256>>>(x, y + row * side);
  cudaMemcpy(host.data(), y, count * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", host[count / 2]);
}
